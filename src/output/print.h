/* Numbers and names, as all formats write them. These are on the path of every event. */
#pragma once

#include "base/buffer.h"
#include "event/event.h"
#include "type/value.h"

#define PRINT_LITERAL(out, literal) buffer_append(out, literal, sizeof(literal) - 1)

#define WRITE_LITERAL(at, literal) ((char *)__builtin_mempcpy(at, literal, sizeof(literal) - 1))

static inline void copy_both_ends(char *to, const char *from, size_t length, size_t width)
{
	memcpy(to, from, width);
	memcpy(to + length - width, from + length - width, width);
}

/* Returns its end. Most names are so short that a call of memcpy would cost more than the copy. */
static inline char *write_name(char *at, const struct name *name)
{
	const char *text = name->text;
	size_t length = name->length;

	if (length > 2 * sizeof(uint64_t) || length < sizeof(uint16_t)) {
		memcpy(at, text, length);
	} else if (length >= sizeof(uint64_t)) {
		copy_both_ends(at, text, length, sizeof(uint64_t));
	} else if (length >= sizeof(uint32_t)) {
		copy_both_ends(at, text, length, sizeof(uint32_t));
	} else {
		copy_both_ends(at, text, length, sizeof(uint16_t));
	}
	return at + length;
}

static inline void print_name(struct buffer *out, const struct name *name)
{
	buffer_commit(out, write_name(buffer_reserve(out, name->length), name));
}

/* Fills a line with spaces, from `column` up to `wanted`. */
static inline void print_padding(struct buffer *out, size_t column, size_t wanted)
{
	if (column < wanted)
		buffer_repeat(out, ' ', wanted - column);
}

static inline unsigned decimal_digits(uint64_t number)
{
	unsigned digits = 1;

	for (; number >= 10000; number /= 10000)
		digits += 4;
	return digits + (number >= 10) + (number >= 100) + (number >= 1000);
}

void print_digits(struct buffer *out, uint64_t number);

static inline void print_unsigned(struct buffer *out, uint64_t number)
{
	if (number < 10)
		buffer_append_char(out, (char)('0' + number));
	else
		print_digits(out, number);
}

static inline void print_signed(struct buffer *out, int64_t number)
{
	if (number < 0)
		buffer_append_char(out, '-');
	print_unsigned(out, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

static inline void print_decimal(struct buffer *out, const struct value *value)
{
	if (value->type->is_signed)
		print_signed(out, (int64_t)value->number);
	else
		print_unsigned(out, value->number);
}

/* With `0x` or `0` in front, unless it is zero. */
void print_in_radix(struct buffer *out, uint64_t number, unsigned radix);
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

/* The same, with those two around it. */
void print_between(struct buffer *out, const char *bytes, size_t size, const char quotes[2]);

/* phrases.c */
/* Such as ENOENT, or the number if it has no name. */
void print_error_name(struct buffer *out, int number);
void print_failure(struct buffer *out, int64_t result);
void print_exit(struct buffer *out, const struct event *event);
/* Whole lines. */
void print_losses(struct buffer *out, const struct losses *losses);
