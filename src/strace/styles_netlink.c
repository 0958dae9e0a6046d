/* The styles for netlink. */
#include <sys/param.h>

#include "output/print.h"
#include "strace/expand.h"
#include "strace/styles.h"

void style_unbracketed(struct renderer *renderer, struct node *node)
{
	if (node->child_count == 1 && !node->value.is_cut)
		render_value(renderer, node_at(&renderer->tree, node->first_child));
	else
		render_plain(renderer, node);
}

void style_netlink_body(struct renderer *renderer, struct node *node)
{
	struct node *attributes = tree_child(&renderer->tree, node, "attributes");
	struct buffer *out = renderer->out;

	buffer_append_char(out, '{');
	if (node->first_child && node->value.size < node->width) {
		render_field(renderer, node_at(&renderer->tree, node->first_child));
		PRINT_LITERAL(out, ", ...}");
		return;
	}
	if (attributes)
		attributes->is_used = true;
	render_fields(renderer, node);
	buffer_append_char(out, '}');
	if (attributes) {
		render_comma(renderer);
		render_value(renderer, attributes);
	}
}

void style_netlink_text(struct renderer *renderer, struct node *node)
{
	const struct node *attribute = node_at(&renderer->tree, node->parent);

	/* No NUL was taken off it. */
	node->value.is_cut |= node->value.size + attribute->width == attribute->value.size;
	style_cut(renderer, node);
}

static void render_place(struct renderer *renderer, const struct node *array, uint32_t index,
			 struct node *element)
{
	struct node place = { { VALUE_INTEGER }, MEANING_ENUM, .constants = array->constants };
	uint64_t first = array->constants->constants[0].value;

	place.value.number = first + index;
	render_comma(renderer);
	buffer_append_char(renderer->out, '[');
	if (constant_style(renderer) == CONSTANTS_NAMED && index < array->constants->count) {
		render_constant(renderer, &place, false);
		buffer_append_string(renderer->out, first ? "-1" : "");
	} else {
		print_unsigned(renderer->out, index);
	}
	if (constant_style(renderer) != CONSTANTS_RAW && index >= array->constants->count) {
		PRINT_LITERAL(renderer->out, " /* ");
		print_name(renderer->out, array->constants->prefix);
		PRINT_LITERAL(renderer->out, "??? */");
	}
	PRINT_LITERAL(renderer->out, "]=");
	render_plain(renderer, element);
}

void style_indexed(struct renderer *renderer, struct node *node)
{
	const struct tree *tree = &renderer->tree;
	struct node *element = node_or_null(tree, node->first_child);
	uint32_t most = renderer->is_abbreviated ? renderer->options->string_limit : UINT32_MAX;

	if (!node->constants || !node->constants->count || !node->constants->prefix) {
		render_plain(renderer, node);
		return;
	}
	buffer_append_char(renderer->out, '[');
	for (uint32_t index = 0; element && index < most; index++) {
		/* Those that have no name come last, in an array. */
		if (element->first_child)
			element = node_at(tree, element->first_child);
		render_place(renderer, node, index, element);
		element = node_or_null(tree, element->next);
	}
	if (element || node->value.is_cut) {
		render_comma(renderer);
		PRINT_LITERAL(renderer->out, "...");
	}
	buffer_append_char(renderer->out, ']');
}

static void print_shifts(struct buffer *out, const struct constant_set *names, uint64_t word,
			 unsigned first)
{
	uint64_t unnamed = word;

	for (unsigned bit = 0; bit < 8 * sizeof(word); bit++) {
		const struct constant *name = enum_find(names, bit + first);

		if (!name || !(word >> bit & 1))
			continue;
		buffer_append(out, "|", unnamed != word);
		buffer_append_string(out, first ? "1<<(" : "1<<");
		print_name(out, &name->name);
		buffer_append_string(out, first ? "-1)" : "");
		unnamed &= ~(1ULL << bit);
	}
	buffer_append(out, "|", unnamed && unnamed != word);
	if (unnamed)
		print_in_radix(out, unnamed, 16);
}

static void render_shifts(struct renderer *renderer, const struct node *set, unsigned first)
{
	struct value own = { .bytes = set->value.bytes, .size = MIN(set->value.size, set->width) };
	uint64_t word = word_of_bytes(renderer, &own);
	enum constant_style style =
		word && set->constants ? constant_style(renderer) : CONSTANTS_RAW;

	if (style != CONSTANTS_NAMED)
		print_in_radix(renderer->out, word, 16);
	buffer_append_string(renderer->out, style == CONSTANTS_VERBOSE ? " /* " : "");
	if (style != CONSTANTS_RAW)
		print_shifts(renderer->out, set->constants, word, first);
	buffer_append_string(renderer->out, style == CONSTANTS_VERBOSE ? " */" : "");
}

void style_shifts(struct renderer *renderer, struct node *node)
{
	render_shifts(renderer, node, 0);
}

void style_shifts_from_one(struct renderer *renderer, struct node *node)
{
	render_shifts(renderer, node, 1);
}
