/* Numbers and escapes, against the C library and against their own inverse. */
#include <inttypes.h>
#include <stdio.h>

#include "output/print.h"
#include "unit.h"

TEST(numbers_print_as_printf_prints_them)
{
	uint64_t seed = 1;

	for (int round = 0; round < 20000; round++) {
		uint64_t number = next_random(&seed) >> random_below(&seed, 64);
		AUTO_FREE char *expected = format_string(
			"%" PRIu64 "%" PRId64 "%#" PRIx64 "%#" PRIo64 "%6" PRIu64 ".%03" PRIu64,
			number, (int64_t)-number, number, number, number / 1000, number % 1000);
		AUTO_BUFFER struct buffer out = { 0 };

		print_unsigned(&out, number);
		print_signed(&out, (int64_t)-number);
		print_in_radix(&out, number, 16);
		print_in_radix(&out, number, 8);
		print_fixed_point(&out, number, 10);
		buffer_append_char(&out, '\0');
		assert_string_equal(out.bytes, expected);
	}
}

/* Reads one character as a C compiler would. */
static char unescape(const char **text)
{
	static const char letters[] = "tnvfr\"\\", meanings[] = "\t\n\v\f\r\"\\";
	int value = 0;

	if (*(*text)++ != '\\')
		return (*text)[-1];
	if (strchr(letters, **text))
		return meanings[strchr(letters, *(*text)++) - letters];
	for (int digits = 0; digits < 3 && **text >= '0' && **text <= '7'; digits++)
		value = value * 8 + *(*text)++ - '0';
	return (char)value;
}

TEST(escaped_text_reads_back_exactly)
{
	uint64_t seed = 2;

	for (int round = 0; round < 5000; round++) {
		AUTO_BUFFER struct buffer out = { 0 };
		char bytes[16];

		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = (char)random_below(&seed, random_below(&seed, 2) ? 64 : 256);
		print_escaped(&out, bytes, sizeof(bytes), '>');
		buffer_append_char(&out, '\0');
		assert_null(strpbrk(out.bytes, ">\33\n\177"));

		const char *text = out.bytes;
		for (size_t i = 0; i < sizeof(bytes); i++)
			assert_int_equal(unescape(&text), bytes[i]);
		assert_string_equal(text, "");
	}
}

RUN_TESTS(cmocka_unit_test(numbers_print_as_printf_prints_them),
	  cmocka_unit_test(escaped_text_reads_back_exactly))
