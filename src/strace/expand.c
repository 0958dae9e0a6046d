/* Runs the rules' templates. */
#include "strace/expand.h"

#include <sys/param.h>

#include "output/print.h"
#include "strace/styles.h"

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

static struct node *load_register(const struct renderer *renderer, unsigned number,
				  struct node *spare)
{
	static const struct name names[SYSCALL_ARGUMENTS] = { NAME("arg1"), NAME("arg2"),
							      NAME("arg3"), NAME("arg4"),
							      NAME("arg5"), NAME("arg6") };
	const struct event *event = renderer->event;

	if (!event->syscall)
		return NULL;
	*spare = (struct node){ { VALUE_INTEGER, .name = &names[number - 1] },
				MEANING_HEX,
				.width = event->abi->layout->word_size,
				.parent = renderer->arguments };
	spare->value.number = call_of(event->record)->arguments[number - 1];
	spare->value.number = node_bits(spare);
	return spare;
}

/* The whole value that a piece names. One that is not in the tree is made in `spare`. */
static struct node *resolve(struct renderer *renderer, const struct piece *piece, struct node *self,
			    struct node *spare)
{
	if (piece->register_number)
		return load_register(renderer, piece->register_number, spare);

	struct node *node = piece->path[0] ? find_outwards(renderer, self, piece->path[0]) : self;

	/* Only a parameter can change, so the mark is for the first name. */
	if (node && piece->wants_changed)
		node = node_or_null(&renderer->tree, node->changed);
	for (const char *const *name = piece->path + 1; node && *name; name++)
		node = tree_child(&renderer->tree, node, *name);
	return node;
}

static uint64_t wanted_bits(const struct piece *piece, const struct node *node)
{
	return (node->value.number & (piece->mask ?: UINT64_MAX)) >> piece->shift;
}

/* Whether the name is one of those that have slashes between them. */
static bool is_listed(const struct name *name, const struct name *list)
{
	for (size_t at = 0, length; at < list->length; at += length + 1) {
		length = MIN(strcspn(list->text + at, "/"), list->length - at);
		if (length == name->length && !memcmp(list->text + at, name->text, length))
			return true;
	}
	return false;
}

static bool is_one_of(const struct constant_set *set, uint64_t number, const struct name *list)
{
	for (uint32_t i = 0; set && i < set->count; i++)
		if (set->constants[i].value == number && is_listed(&set->constants[i].name, list))
			return true;
	return false;
}

static bool holds(const struct piece *test, const struct node *node)
{
	uint64_t number = wanted_bits(test, node);

	if (test->wants_contents)
		return node->value.kind != VALUE_ADDRESS;
	if (test->text.text)
		return is_one_of(node->constants, number, &test->text);
	if (test->has_comparison)
		return number == test->number;
	if (node->value.kind >= VALUE_STRUCT)
		return node->child_count;
	return node->value.kind == VALUE_STRING ? node->value.size
						: node->value.kind != VALUE_ADDRESS && number;
}

bool can_print(struct renderer *renderer, const struct piece *piece, struct node *self)
{
	for (; piece; piece = piece->next) {
		if (piece->kind == PIECE_VERBOSE_TEST &&
		    renderer->is_abbreviated != piece->is_negated)
			return false;
		if (piece->kind == PIECE_TEXT || piece->kind == PIECE_SKIP ||
		    piece->kind > PIECE_EACH)
			continue;

		struct node spare;
		const struct node *node = resolve(renderer, piece, self, &spare);
		if (piece->kind == PIECE_TEST ? (node && holds(piece, node)) == piece->is_negated
					      : !node)
			return false;
	}
	return true;
}

static void run_piece(struct renderer *renderer, const struct piece *piece, struct frame frame);

static void run_pieces(struct renderer *renderer, const struct piece *piece, struct frame frame)
{
	for (; piece; piece = piece->next)
		run_piece(renderer, piece, frame);
}

static void run_comment(struct renderer *renderer, const struct piece *body, struct frame frame)
{
	bool was_spelling = renderer->is_spelling;

	if (constant_style(renderer) == CONSTANTS_RAW)
		return;
	renderer->is_spelling = true;
	PRINT_LITERAL(renderer->out, " /* ");
	run_pieces(renderer, body, frame);
	PRINT_LITERAL(renderer->out, " */");
	renderer->is_spelling = was_spelling;
}

static void run_spelling(struct renderer *renderer, const struct piece *piece, struct node *number,
			 struct frame frame)
{
	if (constant_style(renderer) == CONSTANTS_NAMED) {
		run_pieces(renderer, piece->body, frame);
		return;
	}
	(piece->style ?: style_hex)(renderer, number);
	run_comment(renderer, piece->body, frame);
}

static void run_rest(struct renderer *renderer, const struct piece *piece,
		     const struct node *parent)
{
	if (piece->kind == PIECE_REST && !piece->text.text) {
		render_fields(renderer, parent);
		return;
	}
	for_each_child (field, &renderer->tree, parent) {
		const struct name *name = field->value.name;

		if (!field->is_used &&
		    (piece->kind == PIECE_REST || holds(&(struct piece){ PIECE_TEST }, field)))
			render_field(renderer, field);
		field->is_used = true;
		if (name && is_listed(name, &piece->text))
			break;
	}
}

static void render_reference(struct renderer *renderer, const struct piece *piece,
			     struct frame frame)
{
	struct node spare, *node = resolve(renderer, piece, frame.node, &spare);
	bool is_self = node == frame.node;

	if (!node)
		return;
	node->is_used |= !is_self;
	if (piece->kind == PIECE_SKIP)
		return;
	if (is_argument(renderer, node) &&
	    frame.node == node_at(&renderer->tree, renderer->arguments))
		begin_argument(renderer, node, piece->kind == PIECE_LABELLED);
	if (piece->kind == PIECE_LABELLED && node->value.name)
		render_label(renderer, node);
	if (piece->mask || piece->shift) {
		spare = *node;
		spare.value.number = wanted_bits(piece, node);
		node = &spare;
	}

	if (piece->kind == PIECE_EACH)
		render_elements(renderer, node, piece->body);
	else if (piece->kind == PIECE_SPELLING)
		run_spelling(renderer, piece, node, frame);
	else if (piece->style)
		piece->style(renderer, node);
	else
		(is_self ? frame.render_self : render_value)(renderer, node);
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
		run_pieces(renderer, piece ? piece->body : NULL, frame);
		break;
	case PIECE_REST:
	case PIECE_SET_FIELDS:
		run_rest(renderer, piece, frame.node);
		break;
	case PIECE_COMMENT:
		run_comment(renderer, piece->body, frame);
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

void run_template(struct renderer *renderer, const struct piece *template, struct frame frame)
{
	if (!renderer->templates_left || renderer->template_depth == DEEPEST_TEMPLATES)
		return;
	renderer->templates_left--;
	renderer->template_depth++;
	run_pieces(renderer, template, frame);
	renderer->template_depth--;
	/* The value may print again, after the result. */
	for_each_child (child, &renderer->tree, frame.node)
		child->is_used = false;
}
