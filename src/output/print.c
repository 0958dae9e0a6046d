#include "output/print.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	LONGEST_NUMBER = 24
};

static const char digit_pairs[] = "00010203040506070809101112131415161718192021222324"
				  "25262728293031323334353637383940414243444546474849"
				  "50515253545556575859606162636465666768697071727374"
				  "75767778798081828384858687888990919293949596979899";

/* Writes backwards from `end`. */
static inline void write_decimal(char *end, uint64_t number)
{
	for (; number >= 100; number /= 100)
		memcpy(end -= 2, digit_pairs + number % 100 * 2, 2);
	if (number >= 10)
		memcpy(end - 2, digit_pairs + number * 2, 2);
	else
		end[-1] = (char)('0' + number);
}

void print_digits(struct buffer *out, uint64_t number)
{
	char *end = buffer_reserve(out, LONGEST_NUMBER) + decimal_digits(number);

	write_decimal(end, number);
	buffer_commit(out, end);
}

void print_in_radix(struct buffer *out, uint64_t number, unsigned radix)
{
	if (!number || radix == 10) {
		print_unsigned(out, number);
		return;
	}

	unsigned digit_bits = radix == 16 ? 4 : 3;
	unsigned digits = (63 - (unsigned)__builtin_clzll(number)) / digit_bits + 1;
	char *at = buffer_reserve(out, LONGEST_NUMBER);

	*at++ = '0';
	if (radix == 16)
		*at++ = 'x';
	while (digits--)
		*at++ = "0123456789abcdef"[number >> digits * digit_bits & (radix - 1)];
	buffer_commit(out, at);
}

double float_of(const struct value *value)
{
	union {
		uint64_t bits;
		double number;
	} wide = { value->number };
	union {
		uint32_t bits;
		float number;
	} narrow = { (uint32_t)value->number };

	return value->type->size == sizeof(float) ? narrow.number : wide.number;
}

void print_float(struct buffer *out, const struct value *value)
{
	bool is_narrow = value->type->size == sizeof(float);
	double number = float_of(value);
	char text[32];

	for (int digits = is_narrow ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, number);
		if ((is_narrow ? strtof(text, NULL) : strtod(text, NULL)) == number)
			break;
	}
	buffer_append_string(out, text);
}

void print_fixed_point(struct buffer *out, uint64_t thousandths, unsigned width)
{
	uint64_t whole = thousandths / 1000, fraction = thousandths % 1000;
	unsigned length = decimal_digits(whole) + 4;
	char *start = buffer_reserve(out, LONGEST_NUMBER + width);
	char *point = start + (length > width ? length : width) - 4;

	memset(start, ' ', LONGEST_NUMBER);
	write_decimal(point, whole);
	point[0] = '.';
	point[1] = (char)('0' + fraction / 100);
	memcpy(point + 2, digit_pairs + fraction % 100 * 2, 2);
	buffer_commit(out, point + 4);
}

void print_flags(struct buffer *out, const struct constant_set *set, uint64_t number, bool is_short)
{
	struct flag_iterator flags = { .set = set, .value = number };
	const struct constant *flag;
	size_t start = out->size;

	while ((flag = flag_next(&flags))) {
		if (out->size > start)
			buffer_append_char(out, '|');
		print_name(out, is_short ? &flag->short_name : &flag->name);
	}

	uint64_t unnamed = number & ~flags.named_bits;
	if (unnamed && out->size > start)
		buffer_append_char(out, '|');
	if (unnamed || out->size == start)
		print_in_radix(out, unnamed, set->radix);
}

void print_syscall_name(struct buffer *out, const struct event *event)
{
	if (event->syscall != event->abi->unknown) {
		print_name(out, &event->syscall->name);
		return;
	}
	PRINT_LITERAL(out, "syscall_");
	print_unsigned(out, (uint32_t)call_of(event->record)->number);
}

void print_signal_name(struct buffer *out, const struct event *event, int number)
{
	const struct constant *signal = enum_find(event->abi->signal->constants, (uint64_t)number);

	if (signal)
		print_name(out, &signal->name);
	else
		print_signed(out, number);
}

/* As few octal digits as will do, unless a digit follows. */
static char *write_octal_escape(char *at, unsigned char c, bool is_before_digit)
{
	if (is_before_digit || c >= 0100)
		*at++ = (char)('0' + (c >> 6));
	if (is_before_digit || c >= 010)
		*at++ = (char)('0' + (c >> 3 & 7));
	*at++ = (char)('0' + (c & 7));
	return at;
}

static char *write_escaped(char *at, const char *bytes, size_t size, char closer)
{
	static const char letters[128] = { ['\t'] = 't', ['\n'] = 'n', ['\v'] = 'v', ['\f'] = 'f',
					   ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\' };
	/* What stands for itself, whatever it is between. */
	static const bool is_plain[256] = { [' ' ... '!'] = true, ['#' ... '('] = true,
					    ['*' ... ';'] = true, ['='] = true,
					    ['?' ... '['] = true, [']' ... '~'] = true };
	unsigned char opener = closer == '>' ? '<' : (unsigned char)closer;

	for (size_t i = 0; i < size; i++) {
		unsigned char c = (unsigned char)bytes[i];

		if (__builtin_expect(is_plain[c], true) ||
		    (c >= ' ' && c <= '~' && !letters[c] && c != opener &&
		     c != (unsigned char)closer)) {
			*at++ = (char)c;
			continue;
		}
		*at++ = '\\';
		if (c < sizeof(letters) && letters[c])
			*at++ = letters[c];
		else
			at = write_octal_escape(
				at, c, i + 1 < size && bytes[i + 1] >= '0' && bytes[i + 1] <= '7');
	}
	return at;
}

void print_escaped(struct buffer *out, const char *bytes, size_t size, char closer)
{
	buffer_commit(out, write_escaped(buffer_reserve(out, 4 * size), bytes, size, closer));
}

void print_between(struct buffer *out, const char *bytes, size_t size, const char quotes[2])
{
	char *at = buffer_reserve(out, 4 * size + 2), closer = quotes[1];

	*at = quotes[0];
	at = write_escaped(at + 1, bytes, size, closer);
	*at = closer;
	buffer_commit(out, at + 1);
}
