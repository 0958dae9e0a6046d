/* Sites, from their terms through the interpreter to a line. */
#include <endian.h>

#include "base/arena.h"
#include "host_capture.h"
#include "unit.h"

static struct arena arena;
static uint64_t memory[1024] __attribute__((aligned(4096)));

#define NATIVE .is_big_endian = BYTE_ORDER == BIG_ENDIAN

static const struct term *keep(struct term term)
{
	return ARENA_KEEP(&arena, term);
}

static const struct term *constant(uint64_t value)
{
	return keep((struct term){ TERM_CONSTANT, .value = value });
}

static const struct term *load(const struct term *address, uint8_t size)
{
	return keep((struct term){ TERM_LOAD, .size = size, .left = address });
}

static const struct term *in_context(uint64_t offset)
{
	return keep((struct term){ TERM_BINARY, OP_ADD, .left = keep((struct term){ TERM_CONTEXT }),
				   constant(offset) });
}

static void assert_shows(const struct type *type, const struct piece *pieces, uint32_t count,
			 const char *expected)
{
	static const struct name name = NAME("x");
	struct format_options options = { limits_for(32) };
	struct type parameters = { TYPE_STRUCT, .count = 1,
				   .fields = &(struct field){ &name, type } };
	struct site site = { { POINT_PROBE, NAME("probe:f"), &parameters },
			     .fetches = &(struct fetch){ pieces, count } };
	struct format *format = text_format_create(&options);
	AUTO_BUFFER struct buffer line = { 0 };

	host_capture_confine(memory, sizeof(memory));
	host_hit(&site, memory, &options.limits, format, &line);
	line.bytes[line.size - strlen(")\n")] = '\0';
	assert_string_equal(strstr(line.bytes, "x: ") + strlen("x: "), expected);
	format->destroy(format);
	arena_deinit(&arena);
}

static const struct term *random_term(unsigned depth, uint64_t *seed, uint64_t *value)
{
	uint64_t choice = random_below(seed, depth ? 5 : 2), right;

	if (choice == 0) {
		*value = next_random(seed) >> random_below(seed, 64);
		*value = random_below(seed, 2) ? *value : -*value;
		return constant(*value);
	}
	if (choice == 1) {
		uint64_t index = random_below(seed, COUNT_OF(memory));

		*value = memory[index];
		return load(in_context(index * sizeof(*memory)), sizeof(*memory));
	}

	struct term term = { TERM_BINARY, random_below(seed, OP_MAX + 1) };
	term.left = random_term(depth - 1, seed, value);
	term.right = random_term(depth - 1, seed, &right);
	*value = operate(term.operation, *value, right);
	return keep(term);
}

TEST(any_term_gives_its_value_at_any_width)
{
	uint64_t seed = 11, value;

	for (size_t i = 0; i < COUNT_OF(memory); i++)
		memory[i] = next_random(&seed);
	for (int round = 0; round < 2000; round++) {
		struct piece piece = { random_term(4, &seed, &value), 1 << round % 4 };
		unsigned spare = 64 - 8 * piece.size;
		AUTO_FREE char *expected =
			format_string("%lld", (long long)(value << spare) >> spare);

		assert_shows(&(struct type){ TYPE_INTEGER, piece.size, .is_signed = true, NATIVE },
			     &piece, 1, expected);
	}
}

static const struct type word = { TYPE_INTEGER, sizeof(uint64_t), NATIVE };
static const struct type text = { TYPE_POINTER, sizeof(uint64_t), NATIVE,
				  .inner = &(struct type){ TYPE_STRING } };

TEST(a_struct_in_pieces_has_its_pointers_followed)
{
	static const struct name names[] = { NAME("a"), NAME("b"), NAME("c"), NAME("d"),
					     NAME("optimized out") };
	const struct field fields[] = { { &names[0], &text },
					{ &names[1], &word, 8 },
					{ &names[2], &text, 16 },
					{ &names[3],
					  &(struct type){ TYPE_ABSENT, .name = &names[4] }, 24 } };
	const struct piece pieces[] = { { load(in_context(0), 8), 8 },
					{ constant(5), 8 },
					{ load(in_context(8), 8), 8 } };

	memory[0] = (uintptr_t)memcpy(&memory[2], "one", 4);
	memory[1] = (uintptr_t)memcpy(&memory[3], "two", 4);
	assert_shows(&(struct type){ TYPE_STRUCT, 24, .count = 4, .fields = fields }, pieces, 3,
		     "{ a: \"one\", b: 5, c: \"two\", d: <optimized out> }");
}

TEST(what_cannot_be_read_is_no_zero)
{
	struct type place = { TYPE_POINTER, sizeof(uint64_t), .is_place = true, NATIVE,
			      .inner = &word };

	assert_shows(&word, &(struct piece){ load(load(constant(8), 8), 8), 8 }, 1, "<unreadable>");
	assert_shows(&place, &(struct piece){ constant(8), 8 }, 1, "<unreadable>");
	assert_shows(&place, &(struct piece){ constant(0), 8 }, 1, "<unreadable>");
}

RUN_TESTS(cmocka_unit_test(any_term_gives_its_value_at_any_width),
	  cmocka_unit_test(a_struct_in_pieces_has_its_pointers_followed),
	  cmocka_unit_test(what_cannot_be_read_is_no_zero))
