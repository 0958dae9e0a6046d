/* Prints values by their rules, and runs the rules' templates. */
#include "strace/render.h"

#include <sys/param.h>

#include "decode/decode.h"
#include "output/print.h"

/* What `$.` stands for: a field's rule falls back on its type's, and that on none. */
struct frame {
	struct node *node;
	style_function *render_self;
};

static void run_template(struct renderer *renderer, const struct piece *template,
			 struct frame frame);
static bool can_print(struct renderer *renderer, const struct piece *piece, struct node *self);

static const struct strace_rule *field_rule(struct renderer *renderer, const struct node *node)
{
	const struct value *value = &node->value;

	return value->owner && value->name
		       ? find_rule(&renderer->rules, value->owner->text, ".", value->name->text)
		       : NULL;
}

static const struct strace_rule *call_rule(struct renderer *renderer, const char *suffix)
{
	return find_rule(&renderer->rules, renderer->event->syscall->name.text, "", suffix);
}

void render_comma(struct renderer *renderer)
{
	struct buffer *out = renderer->out;
	char last = out->bytes[out->size - 1];

	if (last != '(' && last != '{' && last != '[')
		PRINT_LITERAL(out, ", ");
}

static void render_typed(struct renderer *renderer, struct node *node)
{
	const struct name *name = node->value.type_name;
	const struct strace_rule *rule =
		name ? find_rule(&renderer->rules, name->text, "", "") : NULL;

	if (rule && rule->template && node->value.kind != VALUE_ADDRESS)
		run_template(renderer, rule->template, (struct frame){ node, render_plain });
	else
		render_plain(renderer, node);
}

/* One side of a value that a call may have changed. */
static void render_side(struct renderer *renderer, struct node *node)
{
	const struct strace_rule *rule = field_rule(renderer, node);

	if (rule && rule->template)
		run_template(renderer, rule->template, (struct frame){ node, render_typed });
	else
		render_typed(renderer, node);
}

void render_value(struct renderer *renderer, struct node *node)
{
	struct node *changed = node_or_null(&renderer->tree, node->changed);
	enum value_kind kind = node->value.kind;
	bool is_bracketed = node->value.is_target && (kind == VALUE_INTEGER || kind == VALUE_WORD);

	if (node->value.is_target && kind != VALUE_STRING && !renderer->follows_pointers) {
		render_address(renderer, node->value.address);
		return;
	}
	if (is_bracketed)
		buffer_append_char(renderer->out, '[');
	render_side(renderer, node);
	if (changed && (!is_bracketed || changed->value.number != node->value.number)) {
		PRINT_LITERAL(renderer->out, " => ");
		render_side(renderer, changed);
	}
	if (is_bracketed)
		buffer_append_char(renderer->out, ']');
}

static bool is_argument(const struct renderer *renderer, const struct node *node)
{
	return renderer->event->syscall && node->parent == renderer->arguments;
}

static void note_split(struct renderer *renderer)
{
	const struct buffer *out = renderer->out;
	bool is_after_comma = !memcmp(out->bytes + out->size - 2, ", ", 2);

	if (renderer->split == NO_SPLIT)
		renderer->split = out->size - (is_after_comma ? 2 : 0);
}

static void begin_argument(struct renderer *renderer, const struct node *node, bool is_labelled)
{
	const char *names = renderer->argument_names;

	if (node->value.has_output)
		note_split(renderer);
	if (!renderer->options->shows_argument_names || is_labelled)
		return;
	if (names && *names) {
		buffer_append(renderer->out, names, strcspn(names, " "));
		names += strcspn(names, " ");
		renderer->argument_names = names + strspn(names, " ");
	} else {
		print_name(renderer->out, node->value.name);
	}
	buffer_append_char(renderer->out, '=');
}

static void render_label(struct renderer *renderer, const struct node *node)
{
	const struct strace_rule *rule = field_rule(renderer, node);
	const char *label = rule && rule->label ? rule->label : node->value.name->text;

	if (strcmp(label, "_") != 0) {
		buffer_append_string(renderer->out, label);
		buffer_append_char(renderer->out, '=');
	}
}

static void render_fields(struct renderer *renderer, const struct node *parent)
{
	for_each_child (child, &renderer->tree, parent) {
		const struct strace_rule *rule = field_rule(renderer, child);

		if (child->is_used || (rule && rule->is_hidden))
			continue;
		render_comma(renderer);
		if (is_argument(renderer, child))
			begin_argument(renderer, child, false);
		else if (child->value.name)
			render_label(renderer, child);
		render_value(renderer, child);
	}
	if (parent->value.is_cut) {
		render_comma(renderer);
		PRINT_LITERAL(renderer->out, "...");
	}
}

static void render_bitset(struct renderer *renderer, const struct node *set)
{
	struct buffer *out = renderer->out;

	buffer_append_string(out, set->value.is_complement ? "~[" : "[");
	for_each_child (member, &renderer->tree, set) {
		bool is_named = member->constants && renderer->options->constants != CONSTANTS_RAW;
		const struct constant *constant =
			is_named ? enum_find(member->constants, member->value.number) : NULL;

		if (constant)
			print_name(out, &constant->short_name);
		else
			print_unsigned(out, member->value.number);
		buffer_append(out, " ", member->next != NO_NODE);
	}
	buffer_append_string(out, set->value.is_cut ? " ...]" : "]");
}

/* With `body`, elements print by that template, and those for which it fails are left out. */
static void render_elements(struct renderer *renderer, const struct node *array,
			    const struct piece *body)
{
	uint32_t left = renderer->is_abbreviated ? renderer->options->string_limit : UINT32_MAX;
	bool is_cut = array->value.is_cut;

	for_each_child (element, &renderer->tree, array) {
		if (!can_print(renderer, body, element))
			continue;
		if (!left--) {
			is_cut = true;
			break;
		}
		render_comma(renderer);
		if (body)
			run_template(renderer, body, (struct frame){ element, render_value });
		else
			render_value(renderer, element);
	}
	if (is_cut) {
		render_comma(renderer);
		PRINT_LITERAL(renderer->out, "...");
	}
}

void render_plain(struct renderer *renderer, struct node *node)
{
	const struct value *value = &node->value;
	struct buffer *out = renderer->out;

	if (value->kind == VALUE_INTEGER) {
		render_integer(renderer, node);
	} else if (value->kind == VALUE_STRING) {
		size_t size = node->is_name ? value->size
					    : MIN(value->size, renderer->options->string_limit);

		render_string(renderer, value->bytes, size, renderer->options->hex_strings);
		if (value->is_cut || size < value->size)
			PRINT_LITERAL(out, "...");
	} else if (value->kind == VALUE_ADDRESS) {
		render_address(renderer, value->number);
	} else if (value->kind == VALUE_WORD) {
		buffer_append(out, node_bytes(&renderer->tree, node), value->size);
	} else if (value->kind == VALUE_STRUCT) {
		buffer_append_char(out, '{');
		render_fields(renderer, node);
		buffer_append_char(out, '}');
	} else if (node->type_kind == TYPE_BITSET) {
		render_bitset(renderer, node);
	} else {
		buffer_append_char(out, '[');
		render_elements(renderer, node, NULL);
		buffer_append_char(out, ']');
	}
}

static struct node *find_outwards(struct renderer *renderer, const struct node *from,
				  const char *name)
{
	const struct tree *tree = &renderer->tree;
	struct node *found = NULL;

	if (!strcmp(name, "ret"))
		return node_or_null(tree, node_at(tree, renderer->result)->first_child);
	for (; from && !found; from = node_or_null(tree, from->parent))
		found = tree_child(tree, from, name);
	return found ?: tree_child(tree, node_at(tree, renderer->arguments), name);
}

static struct node *resolve(struct renderer *renderer, const struct piece *piece, struct node *self)
{
	struct node *node = piece->path[0] ? find_outwards(renderer, self, piece->path[0]) : self;

	/* Only a parameter can change, so the mark is for the first name. */
	if (node && piece->wants_changed)
		node = node_or_null(&renderer->tree, node->changed);
	for (const char *const *name = piece->path + 1; node && *name; name++)
		node = tree_child(&renderer->tree, node, *name);
	return node;
}

static bool holds(const struct piece *test, const struct node *node)
{
	uint64_t number = test->mask ? node->value.number & test->mask : node->value.number;

	if (test->text.text) {
		for (uint32_t i = 0; node->constants && i < node->constants->count; i++)
			if (!strcmp(node->constants->constants[i].name.text, test->text.text))
				return node->constants->constants[i].value == number;
		return false;
	}
	if (test->has_comparison)
		return number == test->number;
	if (node->value.kind >= VALUE_STRUCT)
		return node->child_count;
	return node->value.kind == VALUE_STRING ? node->value.size
						: node->value.kind != VALUE_ADDRESS && number;
}

/* Whether the pieces' values exist and their tests hold. Choices within them do not count. */
static bool can_print(struct renderer *renderer, const struct piece *piece, struct node *self)
{
	for (; piece; piece = piece->next) {
		if (piece->kind == PIECE_VERBOSE_TEST &&
		    renderer->is_abbreviated != piece->is_negated)
			return false;
		if (piece->kind == PIECE_TEXT || piece->kind == PIECE_SKIP ||
		    piece->kind > PIECE_EACH)
			continue;

		const struct node *node = resolve(renderer, piece, self);
		if (piece->kind == PIECE_TEST ? (node && holds(piece, node)) == piece->is_negated
					      : !node)
			return false;
	}
	return true;
}

static void render_reference(struct renderer *renderer, const struct piece *piece,
			     struct frame frame)
{
	struct node *node = resolve(renderer, piece, frame.node);

	if (!node)
		return;
	if (node != frame.node)
		node->is_used = true;
	if (piece->kind == PIECE_SKIP)
		return;
	if (is_argument(renderer, node) &&
	    frame.node == node_at(&renderer->tree, renderer->arguments))
		begin_argument(renderer, node, piece->kind == PIECE_LABELLED);
	if (piece->kind == PIECE_LABELLED && node->value.name)
		render_label(renderer, node);

	if (piece->kind == PIECE_EACH)
		render_elements(renderer, node, piece->body);
	else if (piece->style)
		piece->style(renderer, node);
	else
		(node == frame.node ? frame.render_self : render_value)(renderer, node);
}

static void run_piece(struct renderer *renderer, const struct piece *piece, struct frame frame)
{
	switch (piece->kind) {
	case PIECE_TEXT:
		print_name(renderer->out, &piece->text);
		break;
	case PIECE_CHOICE:
		while (piece && !can_print(renderer, piece->body, frame.node))
			piece = piece->alternative;
		for (piece = piece ? piece->body : NULL; piece; piece = piece->next)
			run_piece(renderer, piece, frame);
		break;
	case PIECE_REST:
		render_fields(renderer, frame.node);
		break;
	case PIECE_COMMA:
		render_comma(renderer);
		break;
	case PIECE_SPLIT:
		renderer->split = renderer->out->size;
		break;
	case PIECE_TEST:
	case PIECE_VERBOSE_TEST:
		break;
	default:
		render_reference(renderer, piece, frame);
	}
}

static void run_template(struct renderer *renderer, const struct piece *template,
			 struct frame frame)
{
	for (const struct piece *piece = template; piece; piece = piece->next)
		run_piece(renderer, piece, frame);
	/* The value may print again, after the result. */
	for_each_child (child, &renderer->tree, frame.node)
		child->is_used = false;
}

struct error *renderer_init(struct renderer *renderer, const struct strace_options *options)
{
	renderer->options = options;
	tree_init(&renderer->tree);
	return strace_rules_init(&renderer->rules, builtin_strace_rules);
}

void renderer_deinit(struct renderer *renderer)
{
	strace_rules_deinit(&renderer->rules);
	tree_deinit(&renderer->tree);
}

void renderer_load(struct renderer *renderer, const struct event *event)
{
	const struct strace_options *options = renderer->options;
	struct tree *tree = &renderer->tree;

	renderer->event = event;
	renderer->is_abbreviated = renderer->follows_pointers = true;
	tree_clear(tree);
	renderer->arguments = tree_add_root(tree);
	if (event->syscall) {
		struct event whole = *event;

		/* A begun call's record may have its result already, but its line must not. */
		whole.view = event->view == VIEW_BEGUN ? VIEW_ENTRY : VIEW_WHOLE;
		decode_arguments(&whole, &options->limits, &tree->sink);
		renderer->is_abbreviated = is_event_selected(&options->abbreviated, event);
		renderer->follows_pointers = is_event_selected(&options->followed, event);
	} else {
		decode_siginfo(event, &options->limits, &tree->sink);
	}
	renderer->result = tree_add_root(tree);
	if (event->syscall && has_result(event) && !is_error(call_of(event->record)->result))
		decode_result(event, &options->limits, &tree->sink);
}

size_t render_arguments(struct renderer *renderer)
{
	const struct strace_rule *rule = call_rule(renderer, "()");
	const struct strace_rule *names =
		renderer->options->shows_argument_names ? call_rule(renderer, " names") : NULL;
	struct node *arguments = node_at(&renderer->tree, renderer->arguments);

	renderer->split = NO_SPLIT;
	renderer->argument_names = names ? names->label : NULL;
	if (rule)
		run_template(renderer, rule->template, (struct frame){ arguments, render_plain });
	else
		render_fields(renderer, arguments);
	return MIN(renderer->split, renderer->out->size);
}

void render_result(struct renderer *renderer)
{
	const struct strace_rule *rule = call_rule(renderer, "->");
	struct node *result = node_or_null(&renderer->tree,
					   node_at(&renderer->tree, renderer->result)->first_child);

	if (result && rule)
		run_template(renderer, rule->template, (struct frame){ result, render_typed });
	else if (result)
		render_typed(renderer, result);
}

void render_siginfo(struct renderer *renderer)
{
	for_each_child (info, &renderer->tree, node_at(&renderer->tree, renderer->arguments))
		render_value(renderer, info);
}
