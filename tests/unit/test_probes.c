/* Values in pieces, and probe specs of any shape, resolved in this very program. */
#include "probe/probe.h"
#include "symbols/shown_type.h"
#include "symbols/storage.h"
#include "unit.h"

static struct arena arena;

static uint64_t load_native(const uint8_t *bytes, uint64_t size)
{
	uint64_t number = 0;

	for (uint64_t i = 0; i < size; i++)
		number = number << 8 | bytes[HOST_IS_BIG_ENDIAN ? i : size - 1 - i];
	return number;
}

/* As a register does, each part has other bits above its own. */
static struct storage scatter(const uint8_t *bytes, uint64_t size, uint64_t *seed)
{
	struct part parts[32];
	size_t count = 0;

	for (uint64_t offset = 0; offset < size; offset += parts[count++].size) {
		uint64_t width = 1 + random_below(seed, size - offset < 8 ? size - offset : 8);
		uint64_t above = width < 8 ? next_random(seed) << 8 * width : 0;

		parts[count] =
			(struct part){ PART_VALUE, .size = width,
				       term_constant(&arena,
						     above | load_native(bytes + offset, width)) };
	}
	return storage_of_parts(&arena, parts, count);
}

TEST(any_slice_of_any_pieces_has_the_objects_bytes)
{
	uint64_t seed = 3;
	uint8_t bytes[32];

	for (int round = 0; round < 3000; round++) {
		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = next_random(&seed);

		uint64_t size = 1 + random_below(&seed, 8);
		uint64_t offset = random_below(&seed, sizeof(bytes));
		const struct term *number = storage_number(
			&arena,
			storage_slice(&arena, scatter(bytes, sizeof(bytes), &seed), offset, size));

		if (offset + size > sizeof(bytes))
			assert_null(number);
		else
			assert_int_equal(number->value, load_native(bytes + offset, size));
		arena_deinit(&arena);
	}
}

TEST(a_bit_field_is_read_from_within_its_struct)
{
	uint64_t seed = 4;

	for (int round = 0; round < 3000; round++) {
		uint8_t bytes[24] = { 0 };
		struct c_member member = { .bit_size = 1 + random_below(&seed, 57) };
		struct field field;
		uint32_t size;

		member.bit_offset = random_below(&seed, 8 * sizeof(bytes) - member.bit_size + 1);
		for (uint64_t bit = member.bit_offset; bit < member.bit_offset + member.bit_size;
		     bit++)
			bytes[bit / 8] |= HOST_IS_BIG_ENDIAN ? 0x80 >> bit % 8 : 1 << bit % 8;
		assert_true(place_bit_field(&member, sizeof(bytes), &field, &size));
		assert_true(field.offset + size <= sizeof(bytes));
		assert_int_equal(load_native(bytes + field.offset, size),
				 ((1ULL << member.bit_size) - 1) << field.bit_shift);
	}
}

struct node {
	struct node *next;
	int bits : 5;
	char text[4];
};

int probed_function(struct node *node, int n);

int probed_function(struct node *node, int n)
{
	return node->bits + n;
}

static void append_any(struct buffer *text, const char *const *words, size_t count, uint64_t *seed)
{
	buffer_append_string(text, words[random_below(seed, count)]);
}

TEST(any_spec_gives_sites_or_an_error)
{
	static const char *const places[] = { "",   "",	  "",	  "",	   "%return",
					      ":2", "+1", "@a.c", ";ret*", ":" };
	static const char *const words[] = {
		"node",
		"node",
		"node",
		"n",
		"->next",
		"->bits",
		"->text",
		"[1]",
		"[",
		"*",
		"&",
		"(",
		")",
		" ",
		" ",
		":u8",
		"(struct node *)",
		":string",
		"[9]",
		"@user",
		"x=",
		"+8(",
		"$arg1",
		"$vars",
		"$retval",
		"%",
		"@arena",
		"'",
		"::",
		".",
	};
	struct prober prober = { 0 };
	uint64_t seed = 5, resolved = 0;

	for (int round = 0; round < 600; round++) {
		AUTO_BUFFER struct buffer spec = { 0 };
		AUTO_BUFFER struct buffer sites = { 0 };

		buffer_append_string(&spec, "probed_function");
		append_any(&spec, places, COUNT_OF(places), &seed);
		buffer_append_char(&spec, ' ');
		for (uint64_t left = random_below(&seed, 5); left > 0; left--)
			append_any(&spec, words, COUNT_OF(words), &seed);
		buffer_append_char(&spec, '\0');

		struct error *error = probe_resolve(
			&prober, &(struct probe_target){ "/proc/self/exe" }, spec.bytes, &sites);
		assert_true(error || sites.size);
		resolved += !error;
		error_destroy(error);
	}
	assert_in_range(resolved, 50, 550);
	prober_deinit(&prober);
}

RUN_TESTS(cmocka_unit_test(any_slice_of_any_pieces_has_the_objects_bytes),
	  cmocka_unit_test(a_bit_field_is_read_from_within_its_struct),
	  cmocka_unit_test(any_spec_gives_sites_or_an_error))
