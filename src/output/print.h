/* Numbers and names, as all formats write them. These are on the path of every event. */
#pragma once

#include "base/buffer.h"
#include "event/event.h"
#include "type/value.h"

#define PRINT_LITERAL(out, literal) buffer_append(out, literal, sizeof(literal) - 1)

static inline void print_name(struct buffer *out, const struct name *name)
{
	buffer_append(out, name->text, name->length);
}

/* Fills a line with spaces, from `column` up to `wanted`. */
static inline void print_padding(struct buffer *out, size_t column, size_t wanted)
{
	if (column < wanted)
		buffer_repeat(out, ' ', wanted - column);
}

unsigned decimal_digits(uint64_t number);
void print_unsigned(struct buffer *out, uint64_t number);
void print_signed(struct buffer *out, int64_t number);
/* With `0x` or `0` in front, unless it is zero. */
void print_in_radix(struct buffer *out, uint64_t number, unsigned radix);
void print_decimal(struct buffer *out, const struct value *value);
/* The fewest digits that read back as the same number. */
void print_float(struct buffer *out, const struct value *value);
double float_of(const struct value *value);
/* `thousandths` / 1000, with three decimals, right-aligned in `width` columns. */
void print_fixed_point(struct buffer *out, uint64_t thousandths, unsigned width);

/* `A|B|0x40`, or `0`. */
void print_flags(struct buffer *out, const struct constant_set *set, uint64_t number,
		 bool is_short);
void print_syscall_name(struct buffer *out, const struct event *event);
void print_signal_name(struct buffer *out, const struct event *event, int number);

/* As between the quotes of a C string: only printable ASCII comes out. `closer` is escaped too. */
void print_escaped(struct buffer *out, const char *bytes, size_t size, char closer);

/* phrases.c */
/* Such as ENOENT, or the number if it has no name. */
void print_error_name(struct buffer *out, int number);
void print_failure(struct buffer *out, int64_t result);
void print_exit(struct buffer *out, const struct event *event);
/* Whole lines. */
void print_losses(struct buffer *out, const struct losses *losses);
