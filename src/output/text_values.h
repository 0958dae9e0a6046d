/* How the text format writes values. */
#pragma once

#include "output/format.h"
#include "type/value.h"

enum colour {
	COLOUR_PLAIN,
	COLOUR_DIM,
	COLOUR_CALL,
	COLOUR_STRING,
	COLOUR_PATH,
	COLOUR_ALARM
};

struct text_values {
	struct value_sink sink;
	const struct format_options *options;
	struct buffer *out;
	const struct abi *abi;
	/* Bytes written that take no column. */
	size_t invisible_bytes;
	unsigned depth;
	struct text_level {
		/* Where to go back to, if the struct or array turns out to hold only zeros. */
		size_t start, invisible_bytes;
		unsigned shown;
		bool is_struct;
		bool has_nonzero;
	} levels[DEEPEST_NESTING];
};

void text_values_init(struct text_values *values, const struct format_options *options);
/* Starts a list of values, with commas between them and nothing around them. */
void text_values_begin(struct text_values *values);
/* A probe, a tracepoint, a fault or a printed line: its name, and what it carries. */
void text_values_print_point(struct text_values *values, const struct event *event);
void write_colour(struct text_values *values, enum colour colour);

static inline void set_colour(struct text_values *values, enum colour colour)
{
	if (values->options->has_colour)
		write_colour(values, colour);
}
