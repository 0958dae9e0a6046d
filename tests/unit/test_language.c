/* The description language: its errors, and each feature from plan to printed line. */
#include "host_capture.h"
#include "unit.h"

static const char prelude[] = "enum signal { SIGHUP = 1 }\n"
			      "enum netlink_protocol { NETLINK_ROUTE = 0 }\n"
			      "type delivered_siginfo = {}\n"
			      "syscall unknown()\n"
			      "numbers { call 0 0 0 0 }\n";

static struct error *compile(enum abi_id id, const char *text, struct abi **abi)
{
	static struct description_file files[] = { { "prelude", prelude }, { "test" }, { NULL } };

	files[1].text = text;
	return abi_create(id, files, abi);
}

TEST(mistakes_are_named_with_their_line)
{
	static const char *const cases[][2] = {
		{ "syscall call(a: nothing)", "test:1: unknown type 'nothing'" },
		{ "\nsyscall call(a: int b: int)", "test:2: expected ',' or ')'" },
		{ "syscall call(a: int, a: int)", "test:1: two fields are called 'a'" },
		{ "syscall call() %nope", "test:1: unknown trait '%nope'" },
		{ "type a = a\nsyscall call(x: a)", "test:1: 'a' is defined by itself" },
		{ "const A = 1\nconst A = 2", "test:2: 'A' is defined twice" },
		{ "@vax const A = 1", "test:1: unknown ABI 'vax'" },
		{ "syscall call(a: switch (a) { 1: int, 1: int })", "test:1: two cases for 0x1" },
		{ "syscall call(a: in string[2])",
		  "test:1: an array's elements need a fixed size" },
		{ "syscall call(a: u64, b: u64, c: u64, d: u64)",
		  "test:1: the parameters take more than six registers" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO_FREE char *message = format_string("%s (for i386)", cases[i][1]);
		struct abi *abi;

		assert_fails(compile(ABI_I386, cases[i][0], &abi), message);
	}
}

TEST(layout_follows_the_abi)
{
	static const char text[] =
		"syscall call(p: in { a: u8, b: u64, c: long, d: u32:3, e: u32:30, @s390x f: u8 })";
	static const uint32_t expected[ABI_COUNT][4] = {
		/* The offsets of b and e, e's shift, and the size. */
		[ABI_X86_64] = { 8, 28, 0, 32 },
		[ABI_I386] = { 4, 20, 0, 24 },
		[ABI_ARM64] = { 8, 28, 0, 32 },
		[ABI_S390X] = { 8, 28, 2, 40 },
	};

	for (enum abi_id id = 0; id < ABI_COUNT; id++) {
		struct abi *abi;

		assert_ok(compile(id, text, &abi));

		const struct type *type = abi->syscalls[0]->parameters->fields[0].type->inner;
		uint32_t found[] = { type->fields[1].offset, type->fields[4].offset,
				     type->fields[4].bit_shift, type->size };
		assert_memory_equal(found, expected[id], sizeof(found));
		abi_destroy(abi);
	}
}

static _Alignas(4096) union {
	char bytes[8192];
	uint16_t halves[16];
	uint32_t ints[16];
	uintptr_t words[16];
} memory;

#define AT(offset) ((uintptr_t)memory.bytes + (offset))

static void check(const char *description, struct host_call call, const char *expected)
{
	struct format_options options = { limits_for(8), .hides_comm = true };
	struct format *format = text_format_create(&options);
	AUTO_BUFFER struct buffer line = { 0 };
	struct abi *abi;

	assert_ok(compile(host_abis[0], description, &abi));
	call.abi = abi;
	call.syscall = abi->syscalls[0];
	host_capture_confine(&memory, sizeof(memory));
	host_trace(&call, &options.limits, format, &line);
	buffer_append_char(&line, '\0');

	char *end = strstr(line.bytes, " = ");
	while (*--end == ' ')
		continue;
	*end = '\0';
	assert_string_equal(strstr(line.bytes, "call(") + strlen("call("), expected);
	format->destroy(format);
	abi_destroy(abi);
	memset(&memory, 0, sizeof(memory));
}

#define CALL(...) ((struct host_call){ .arguments = __VA_ARGS__ })

TEST(flags_and_enums)
{
	static const char text[] =
		"flags f F_* { mask 3 { F_NONE = 0, F_ONE = 1 }, F_BOTH = 12, F_A = 4, F_B = 8 }\n"
		"enum e: int verbose { E_ZERO = 0, E_LOW = -1 }\n"
		"syscall call(a: f, b: f, c: e, d: e, e: oct(u16), f: hex(u8))";

	check(text, CALL({ 0x10d, 10, -1, 7, 0x101ed, 0x100 }),
	      "a: ONE|BOTH|0x100, b: B|0x2, c: -1 (E_LOW), d: 7, e: 0755");
	check(text, CALL({ 0 }), "a: NONE, b: NONE, c: 0 (E_ZERO), d: 0 (E_ZERO)");
}

TEST(strings_across_pages_and_up_to_the_edge)
{
	memcpy(memory.bytes + 4093, "across", 6);
	memcpy(memory.bytes + 8188, "edge", 4);
	memcpy(memory.bytes,
	       "12345678\0"
	       "123456789",
	       18);
	check("syscall call(a: in string, b: in string, c: in data_string, d: in data_string, "
	      "e: in string)",
	      CALL({ AT(4093), AT(8188), AT(0), AT(9), 16 }),
	      "a: \"across\", b: \"edge\"..., c: \"12345678\", d: \"12345678\"..., e: 0x10");
}

static void shorten_and_fill(void)
{
	memory.ints[0] = 6;
	memcpy(memory.bytes + 8, "abcdef", 6);
}

TEST(a_length_that_the_kernel_overwrites)
{
	memory.ints[0] = 4;
	check("syscall call(b: out bytes[fitted(*n)], n: inout int)",
	      CALL({ AT(8), AT(0) }, .act = shorten_and_fill), "b: \"abcd\", n: 4 => 6");
}

TEST(buffers_share_a_total)
{
	memcpy(memory.words, (uintptr_t[]){ AT(100), 2, AT(102), 4, AT(100), 1 },
	       6 * sizeof(uintptr_t));
	memcpy(memory.bytes + 100, "abcdef", 6);
	check("syscall call(v: sharing(ret, in { b: out bytes[share(n)], n: ulong }[count]), "
	      "count: int)",
	      CALL({ AT(0), 3 }, .result = 5),
	      "v: [{ b: \"ab\", n: 2 }, { b: \"cde\", n: 4 }, { b: \"\", n: 1 }], count: 3");
}

TEST(sizes_switches_and_records)
{
	memcpy(memory.halves, (uint16_t[]){ 4, 7, 6, 8, 9, 0, 2 }, 7 * sizeof(uint16_t));
	check("type item = { length: u16, _: switch (length) { 4: { a: u16 }, 6: { b: u16[*] } } "
	      "}\n"
	      "syscall call(p: in sized(records(item, peek(u16), 4), n), n: int)",
	      CALL({ AT(0), 14 }),
	      "p: [{ length: 4, a: 7 }, { length: 6, b: [8, 9] }, { length: 2 }], n: 14");
}

TEST(fds_pids_and_bitsets_in_memory)
{
	memory.words[0] = 1 << 3 | 1 << 9;
	memcpy(memory.ints + 4, (uint32_t[]){ 2, 5, 21 }, 3 * sizeof(uint32_t));
	check("syscall call(n: int, set: in bitset(int, n), p: in { count: int, fds: "
	      "fd(int)[count] }, "
	      "who: pid(int))",
	      CALL({ 9, AT(0), AT(16), 77 }),
	      "n: 9, set: [3], p: { count: 2, fds: [5<pipe:[5]>, 21<pipe:[21]>] }, who: 77 (p)");
}

TEST(a_switch_on_the_kind_of_a_socket)
{
	static const char text[] = "syscall call(s: int, b: switch (socket_kind(s)) { "
				   "0x100004: in u16, 0: in bytes[2] })";

	memory.halves[0] = 0x4141;
	check(text, CALL({ 104, AT(0) }), "s: 104, b: 16705");
	memory.halves[0] = 0x4141;
	check(text, CALL({ 3, AT(0) }), "s: 3, b: \"AA\"");
}

RUN_TESTS(cmocka_unit_test(a_switch_on_the_kind_of_a_socket),
	  cmocka_unit_test(mistakes_are_named_with_their_line),
	  cmocka_unit_test(layout_follows_the_abi), cmocka_unit_test(flags_and_enums),
	  cmocka_unit_test(strings_across_pages_and_up_to_the_edge),
	  cmocka_unit_test(a_length_that_the_kernel_overwrites),
	  cmocka_unit_test(buffers_share_a_total), cmocka_unit_test(sizes_switches_and_records),
	  cmocka_unit_test(fds_pids_and_bitsets_in_memory))
