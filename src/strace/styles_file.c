/* The styles for files and terminals. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/sysmacros.h>
#include <time.h>

#include "output/print.h"
#include "strace/styles.h"

enum {
	INPUT_SPEED_BITS = 0x100f << 16,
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
		render_comma(renderer);
		buffer_append_char(out, '[');
		if (character->value.name && character->value.name->text[0] == 'V' &&
		    constant_style(renderer) != CONSTANTS_RAW)
			print_name(out, character->value.name);
		else
			print_unsigned(out, index);
		PRINT_LITERAL(out, "]=");
		style_hex(renderer, character);
		index++;
	}
	buffer_append_char(out, ']');
}

void style_terminal_control(struct renderer *renderer, struct node *node)
{
	struct flag_iterator flags = { .set = node->constants, .value = node->value.number };
	struct buffer *out = renderer->out;
	size_t start = out->size;

	for (const struct constant *flag; flags.set && (flag = flag_next(&flags));) {
		bool is_input_speed = flag->mask == INPUT_SPEED_BITS && flag->name.length;

		buffer_append(out, "|", out->size > start);
		/* An input speed's name is that of an output speed, after an I. */
		buffer_append_string(out, flag->name.text + is_input_speed);
		buffer_append_string(out, is_input_speed ? "<<IBSHIFT" : "");
	}
	if (flags.value & ~flags.named_bits) {
		buffer_append_char(out, '|');
		print_in_radix(out, flags.value & ~flags.named_bits, 16);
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
