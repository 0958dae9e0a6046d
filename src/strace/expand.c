/* Runs the rules' templates. */
#include "strace/expand.h"

#include "output/print.h"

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

bool can_print(struct renderer *renderer, const struct piece *piece, struct node *self)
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

void run_template(struct renderer *renderer, const struct piece *template, struct frame frame)
{
	for (const struct piece *piece = template; piece; piece = piece->next)
		run_piece(renderer, piece, frame);
	/* The value may print again, after the result. */
	for_each_child (child, &renderer->tree, frame.node)
		child->is_used = false;
}
