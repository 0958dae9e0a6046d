/* The styles that any value can have. */
#include "strace/styles.h"

#include <sys/param.h>

#include "base/memory.h"
#include "output/print.h"

style_function *find_style(const char *name)
{
#define LIST_STYLE(name) { #name, style_##name },
	static const struct {
		const char *name;
		style_function *function;
	} styles[] = { STYLES(LIST_STYLE) };

	for (size_t i = 0; i < COUNT_OF(styles); i++)
		if (!strcmp(styles[i].name, name))
			return styles[i].function;
	return NULL;
}

void render_spelling(struct renderer *renderer, const char *prefix, const char *name)
{
	bool is_comment = constant_style(renderer) == CONSTANTS_VERBOSE;

	if (constant_style(renderer) == CONSTANTS_RAW)
		return;
	buffer_append_string(renderer->out, is_comment ? " /* " : "");
	buffer_append_string(renderer->out, prefix);
	buffer_append_string(renderer->out, name);
	buffer_append_string(renderer->out, is_comment ? " */" : "");
}

void style_address(struct renderer *renderer, struct node *node)
{
	render_address(renderer, node->value.is_target ? node->value.address : node->value.number);
}

void style_bare(struct renderer *renderer, struct node *node)
{
	if (node->constants && node->value.kind == VALUE_INTEGER)
		render_constant(renderer, node, false);
	else
		render_plain(renderer, node);
}

void style_count(struct renderer *renderer, struct node *node)
{
	print_unsigned(renderer->out, node->child_count);
	buffer_append(renderer->out, "+", node->value.is_cut);
}

void style_cut(struct renderer *renderer, struct node *node)
{
	node->is_name = false;
	render_plain(renderer, node);
}

void style_hex(struct renderer *renderer, struct node *node)
{
	print_in_radix(renderer->out, node_bits(node), 16);
}

void style_hex_string(struct renderer *renderer, struct node *node)
{
	size_t size = MIN(node->value.size, renderer->options->string_limit);

	if (node->value.kind != VALUE_STRING) {
		render_plain(renderer, node);
		return;
	}
	render_string(renderer, node->value.bytes, size, HEX_ALWAYS);
	if (node->value.is_cut || size < node->value.size)
		PRINT_LITERAL(renderer->out, "...");
}

void style_int(struct renderer *renderer, struct node *node)
{
	print_signed(renderer->out, (int32_t)node->value.number);
}

void style_named(struct renderer *renderer, struct node *node)
{
	bool was_spelling = renderer->is_spelling;

	renderer->is_spelling = true;
	render_value(renderer, node);
	renderer->is_spelling = was_spelling;
}

void style_octal(struct renderer *renderer, struct node *node)
{
	struct node number = *node;

	number.meaning = MEANING_OCTAL;
	render_integer(renderer, &number);
}

void style_plain(struct renderer *renderer, struct node *node)
{
	render_plain(renderer, node);
}

void style_signed(struct renderer *renderer, struct node *node)
{
	unsigned spare = node->width && node->width < sizeof(uint64_t) ? 64 - 8 * node->width : 0;

	print_signed(renderer->out, (int64_t)(node->value.number << spare) >> spare);
}

void style_unsigned(struct renderer *renderer, struct node *node)
{
	print_unsigned(renderer->out, node_bits(node));
}
