/* Prints values by their rules. */
#include "strace/expand.h"

#include <sys/param.h>

#include "decode/decode.h"
#include "output/print.h"

static const struct strace_rule *field_rule(struct renderer *renderer, const struct node *node)
{
	const struct value *value = &node->value;

	return value->owner && value->name
		       ? find_rule(&renderer->rules, value->owner->text, ".", value->name->text)
		       : NULL;
}

static const struct strace_rule *call_rule(struct renderer *renderer, const char *suffix)
{
	const struct syscall *syscall = renderer->event->syscall;

	return syscall ? find_rule(&renderer->rules, syscall->name.text, "", suffix) : NULL;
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
	else if (node->value.kind == VALUE_INTEGER)
		render_integer(renderer, node);
	else
		render_plain(renderer, node);
}

/* One side of a value that a call may have changed. */
static void render_side(struct renderer *renderer, struct node *node,
			const struct strace_rule *rule)
{
	if (rule && rule->template)
		run_template(renderer, rule->template, (struct frame){ node, render_typed });
	else
		render_typed(renderer, node);
}

/* `rule` is its field's. */
static void render_by_rule(struct renderer *renderer, struct node *node,
			   const struct strace_rule *rule)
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
	render_side(renderer, node, rule);
	if (changed && (!is_bracketed || changed->value.number != node->value.number)) {
		PRINT_LITERAL(renderer->out, " => ");
		render_side(renderer, changed, field_rule(renderer, changed));
	}
	if (is_bracketed)
		buffer_append_char(renderer->out, ']');
}

void render_value(struct renderer *renderer, struct node *node)
{
	render_by_rule(renderer, node, field_rule(renderer, node));
}

bool is_argument(const struct renderer *renderer, const struct node *node)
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

void begin_argument(struct renderer *renderer, const struct node *node, bool is_labelled)
{
	const char *names = renderer->argument_names;

	if (node->value.has_output)
		note_split(renderer);
	if (!renderer->options->shows_argument_names || is_labelled)
		return;
	if (!names || !*names) {
		if (node->value.name)
			render_label(renderer, node);
		return;
	}
	buffer_append(renderer->out, names, strcspn(names, " "));
	names += strcspn(names, " ");
	renderer->argument_names = names + strspn(names, " ");
	buffer_append_char(renderer->out, '=');
}

void render_label(struct renderer *renderer, const struct node *node)
{
	const struct strace_rule *rule = field_rule(renderer, node);
	const char *label = rule && rule->label ? rule->label : node->value.name->text;

	if (strcmp(label, "_") != 0) {
		buffer_append_string(renderer->out, label);
		buffer_append_char(renderer->out, '=');
	}
}

void render_field(struct renderer *renderer, struct node *field)
{
	const struct strace_rule *rule = field_rule(renderer, field);

	if (rule && rule->is_hidden)
		return;
	render_comma(renderer);
	if (is_argument(renderer, field))
		begin_argument(renderer, field, false);
	else if (field->value.name)
		render_label(renderer, field);
	if (rule || field->value.is_target || field->changed)
		render_by_rule(renderer, field, rule);
	else
		render_typed(renderer, field);
}

void render_fields(struct renderer *renderer, const struct node *parent)
{
	for_each_child (child, &renderer->tree, parent)
		if (!child->is_used)
			render_field(renderer, child);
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
		bool is_named = member->constants && constant_style(renderer) != CONSTANTS_RAW;
		const struct constant *constant =
			is_named ? enum_find(member->constants, member->value.number) : NULL;
		bool is_comment = constant && constant_style(renderer) == CONSTANTS_VERBOSE;

		if (!constant || is_comment)
			print_unsigned(out, member->value.number);
		buffer_append_string(out, is_comment ? " /* " : "");
		if (constant)
			print_name(out, &constant->short_name);
		buffer_append_string(out, is_comment ? " */" : "");
		render_identity(renderer, member);
		buffer_append(out, " ", member->next != NO_NODE);
	}
	buffer_append_string(out, set->value.is_cut ? " ...]" : "]");
}

void render_elements(struct renderer *renderer, const struct node *array, const struct piece *body)
{
	uint32_t left = renderer->is_abbreviated ? renderer->options->string_limit : UINT32_MAX;
	bool is_cut = array->value.is_cut;
	uint64_t unreadable = array->value.number;

	for_each_child (element, &renderer->tree, array) {
		if (!can_print(renderer, body, element))
			continue;
		if (!left--) {
			is_cut = true;
			unreadable = 0;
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
	if (unreadable) {
		PRINT_LITERAL(renderer->out, " /* ");
		render_address(renderer, unreadable);
		PRINT_LITERAL(renderer->out, " */");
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
	} else if (value->kind == VALUE_ABSENT) {
		print_between(out, value->bytes, value->size, "<>");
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

/* A signal's number is no part of its details, so it stands beside them. */
static void load_signal(struct renderer *renderer)
{
	static const struct name name = NAME("signo");
	const struct event *event = renderer->event;
	const struct type *type = event->abi->signal;
	struct value_sink *sink = &renderer->tree.sink;
	struct value number = { VALUE_INTEGER, .type_name = type->name, .name = &name,
				.type = type };

	number.number = (uint64_t)signal_number(event);
	sink->put(sink, &number);
	decode_siginfo(event, &renderer->options->limits, sink);
}

static void note_interruption(struct renderer *renderer, const struct event *event)
{
	enum {
		ERESTART_RESTARTBLOCK = 516
	};
	uint32_t tid = event->record->tid;
	struct interruption *last = &renderer->interruptions[tid % INTERRUPTION_SLOTS];

	renderer->resumed = last->tid == tid ? last->syscall : NULL;
	if (event->view != VIEW_BEGUN && has_result(event) &&
	    call_of(event->record)->result == -ERESTART_RESTARTBLOCK)
		*last = (struct interruption){ tid, event->syscall };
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
		note_interruption(renderer, event);
		renderer->is_abbreviated = is_event_selected(&options->abbreviated, event);
		renderer->follows_pointers = is_event_selected(&options->followed, event);
	} else if (event->point) {
		decode_arguments(event, &options->limits, &tree->sink);
	} else {
		load_signal(renderer);
	}
	renderer->result = tree_add_root(tree);
	if (event->syscall && has_result(event) && !is_error(call_of(event->record)->result))
		decode_result(event, &options->limits, &tree->sink);
	renderer->templates_left = TEMPLATES_PER_NODE * BUFFER_COUNT(&tree->nodes, struct node);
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

bool has_second_half(struct renderer *renderer)
{
	/* What poll and select find stands in their result. */
	return renderer->split < renderer->out->size ||
	       (renderer->split != NO_SPLIT && call_rule(renderer, "->"));
}

void render_result(struct renderer *renderer)
{
	const struct strace_rule *rule = call_rule(renderer, "->");
	struct node *result = node_or_null(&renderer->tree,
					   node_at(&renderer->tree, renderer->result)->first_child);

	renderer->is_in_result = true;
	if (result && rule)
		run_template(renderer, rule->template, (struct frame){ result, render_typed });
	else if (result)
		render_typed(renderer, result);
	renderer->is_in_result = false;
}

void render_siginfo(struct renderer *renderer)
{
	static const struct name type_name = NAME("siginfo_t");
	const struct tree *tree = &renderer->tree;
	struct node *info = node_at(tree, node_at(tree, renderer->arguments)->last_child);

	info->value.type_name = &type_name;
	render_value(renderer, info);
}
