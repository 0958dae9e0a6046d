/* The styles for files and terminals. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/sysmacros.h>
#include <time.h>

#include "output/print.h"
#include "strace/expand.h"
#include "strace/styles.h"

enum {
	DATE_TEXT_SIZE = 64
};

void style_date_note(struct renderer *renderer, struct node *node)
{
	const struct node *next = node_or_null(&renderer->tree, node->next);
	bool is_micro = next && next->value.name && !strcmp(next->value.name->text, "tv_usec");
	uint64_t fraction = next ? node_bits(next) : 0;
	time_t seconds = (time_t)node->value.number;
	char text[DATE_TEXT_SIZE];
	struct tm parts;

	if ((!seconds && !fraction) || fraction >= (is_micro ? 1000000 : 1000000000) ||
	    !localtime_r(&seconds, &parts))
		return;
	buffer_append(renderer->out, text, strftime(text, sizeof(text), " /* %FT%T", &parts));
	if (fraction) {
		snprintf(text, sizeof(text), ".%0*" PRIu64, is_micro ? 6 : 9, fraction);
		buffer_append_string(renderer->out, text);
	}
	buffer_append(renderer->out, text, strftime(text, sizeof(text), "%z */", &parts));
}

void style_device(struct renderer *renderer, struct node *node)
{
	PRINT_LITERAL(renderer->out, "makedev(");
	print_in_radix(renderer->out, major(node_bits(node)), 16);
	PRINT_LITERAL(renderer->out, ", ");
	print_in_radix(renderer->out, minor(node_bits(node)), 16);
	buffer_append_char(renderer->out, ')');
}

void style_given(struct renderer *renderer, struct node *node)
{
	struct node unchanged = *node;

	unchanged.changed = NO_NODE;
	render_value(renderer, &unchanged);
}

void style_terminal_characters(struct renderer *renderer, struct node *node)
{
	struct buffer *out = renderer->out;
	uint64_t index = 0;

	buffer_append_char(out, '[');
	for_each_child (character, &renderer->tree, node) {
		bool has_name = character->value.name && character->value.name->text[0] == 'V';

		render_comma(renderer);
		buffer_append_char(out, '[');
		if (!has_name || constant_style(renderer) != CONSTANTS_NAMED)
			print_unsigned(out, index);
		if (has_name)
			render_spelling(renderer, "", character->value.name->text);
		PRINT_LITERAL(out, "]=");
		style_hex(renderer, character);
		index++;
	}
	buffer_append_char(out, ']');
}

void style_resized(struct renderer *renderer, struct node *node)
{
	const struct tree *tree = &renderer->tree;
	const struct node *after = node_or_null(tree, node->changed);
	struct node *size = node_or_null(tree, node->first_child);
	struct node *new_size = after ? node_or_null(tree, after->first_child) : NULL;

	buffer_append_char(renderer->out, '{');
	if (!size || !size->value.name)
		return;
	render_label(renderer, size);
	render_plain(renderer, size);
	if (new_size && new_size->value.number != size->value.number) {
		PRINT_LITERAL(renderer->out, " => ");
		render_plain(renderer, new_size);
	}
}

void style_unterminated(struct renderer *renderer, struct node *node)
{
	struct node shorter = *node;
	const struct value *value = &node->value;

	if (value->kind == VALUE_STRING && value->size && !value->is_cut &&
	    !value->bytes[value->size - 1])
		shorter.value.size--;
	render_plain(renderer, &shorter);
}
