/* Recordings in memory: what goes in comes out, and a bad one gets an error. */
#include <sys/param.h>

#include "random_calls.h"
#include "record/reader.h"
#include "record/recorder.h"
#include "strace/options.h"
#include "type/value.h"
#include "unit.h"

enum {
	STRING_LIMIT = 32,
	ROUNDS = 6,
	CONTEXT = 150
};

static struct format *start_recording(enum abi_id id, const struct limits *limits,
				      struct buffer *file)
{
	static const struct buffer no_sites;
	struct format *recorder = recorder_create(&(struct recorder_options){ *limits, &no_sites });

	recorder->begin(recorder, &(struct trace_info){ .native_abi = id }, file);
	return recorder;
}

static void end_recording(struct format *recorder, struct buffer *file)
{
	recorder->finish(recorder, file);
	recorder->destroy(recorder);
}

struct collector {
	struct event_sink sink;
	struct format *format;
	struct buffer *lines;
};

static void collect(struct event_sink *sink, const struct event *event)
{
	struct collector *collector = container_of(sink, struct collector, sink);

	collector->format->write(collector->format, event, collector->lines);
}

/* Destroys the format. A file that is cut short gives an error too. */
static struct error *replay(const struct buffer *file, struct format *format, struct buffer *lines)
{
	FILE *input = fmemopen(file->bytes, file->size, "r");
	struct collector collector = { { collect }, format, lines };
	struct reader reader;
	struct error *error = reader_init(&reader, input, "file");

	buffer_reserve(lines, 0);
	while (!error && reader.state == READER_OPEN)
		error = reader_advance(&reader, &collector.sink);
	if (reader.state == READER_CUT_SHORT)
		error = failure("cut short");
	format->destroy(format);
	reader_deinit(&reader);
	fclose(input);
	return error;
}

static struct format *create_text(void)
{
	return text_format_create(&(struct format_options){ limits_for(STRING_LIMIT) });
}

static void assert_same_lines(const struct buffer *live, const struct buffer *replayed)
{
	for (size_t at = 0; at < MIN(live->size, replayed->size); at++) {
		size_t start = at - MIN(at, CONTEXT);

		if (live->bytes[at] != replayed->bytes[at])
			fail_msg("live:\n%.*s\nreplayed:\n%.*s",
				 (int)MIN(2 * CONTEXT, live->size - start), live->bytes + start,
				 (int)MIN(2 * CONTEXT, replayed->size - start),
				 replayed->bytes + start);
	}
	assert_int_equal(live->size, replayed->size);
}

enum {
	TEXT,
	JSON,
	STRACE,
	FORMATS
};

static void create_formats(const struct strace_options *strace, struct format **formats)
{
	formats[TEXT] = create_text();
	formats[JSON] = json_format_create(&(struct format_options){ limits_for(STRING_LIMIT) });
	assert_ok(strace_format_create(strace, &formats[STRACE]));
}

static void check_every_call(enum abi_id id, const struct strace_options *strace)
{
	struct limits usual = limits_for(STRING_LIMIT), recorded = strace->limits;
	struct buffer file = { 0 }, live[FORMATS] = { 0 };
	struct format *formats[FORMATS];
	struct abi *abi;

	recorded.details |= DETAIL_LISTED_FDS;
	assert_ok(abi_create(id, builtin_descriptions, &abi));
	create_formats(strace, formats);

	struct format *recorder = start_recording(id, &recorded, &file);
	for (int turn = 0; turn < SYSCALL_SLOTS * ROUNDS; turn++) {
		struct host_call call = { abi, abi->syscalls[turn % SYSCALL_SLOTS] };

		if (!call.syscall)
			continue;
		randomize_call(&call);
		host_trace(&call, &recorded, recorder, &file);
		for (int i = 0; i < FORMATS; i++)
			host_trace(&call, i == STRACE ? &strace->limits : &usual, formats[i],
				   &live[i]);
	}
	end_recording(recorder, &file);
	for (int i = 0; i < FORMATS; i++)
		formats[i]->destroy(formats[i]);
	abi_destroy(abi);

	create_formats(strace, formats);
	for (int i = 0; i < FORMATS; i++) {
		AUTO_BUFFER struct buffer replayed = { 0 };

		assert_ok(replay(&file, formats[i], &replayed));
		assert_same_lines(&live[i], &replayed);
		buffer_deinit(&live[i]);
	}
	buffer_deinit(&file);
}

TEST(every_call_of_every_abi_replays_as_it_printed_live)
{
	struct strace_options strace;

	strace_options_init(&strace, STRING_LIMIT);
	/* Random pointers often coincide, and a copy that goes further could stand in for another.
	 */
	strace.limits.name_bytes = limits_for(STRING_LIMIT).name_bytes;
	strace.limits.elements = limits_for(STRING_LIMIT).elements;
	for (enum abi_id id = 0; id < ABI_COUNT; id++)
		check_every_call(id, &strace);
}

static const struct type integer = { TYPE_INTEGER, 4 };

/* One call, whose one parameter has the type and leads to eight pointers back to themselves. */
static void record_call_of(const struct type *type, struct buffer *file)
{
	static const struct constant_set set = { .radix = 10 };
	static const struct type named = { TYPE_INTEGER, 4, .constants = &set };
	static const struct name name = NAME("\33[2J\"x");
	struct type parameters = { TYPE_STRUCT, .count = 1,
				   .fields = &(struct field){ &name, type } };
	struct syscall syscall = { NAME("call"), &parameters, &integer };
	struct abi abi = { &abi_layouts[ABI_X86_64],
			   .unknown = &(struct syscall){ NAME("unknown"), &parameters, &integer },
			   .signal = &named, .netlink_protocol = &named, .siginfo = &integer };
	struct call_record call = { .head.flags = CALL_RETURNED, .arguments = { 0x1000 } };
	struct chunk chunk = { 0x1000, 8 * sizeof(uint64_t), CHUNK_INPUT };
	uint64_t pointer = htole64(0x1000);
	AUTO_BUFFER struct buffer flat = { 0 };

	BUFFER_PUSH(&flat, call);
	BUFFER_PUSH(&flat, chunk);
	for (int i = 0; i < 8; i++)
		BUFFER_PUSH(&flat, pointer);

	struct format *recorder = start_recording(ABI_X86_64, &(struct limits){ 0 }, file);
	recorder->write(
		recorder,
		&(struct event){ (void *)flat.bytes, flat.size, VIEW_WHOLE, &abi, &syscall }, file);
	end_recording(recorder, file);
}

static struct error *replay_call_of(const struct type *type, struct buffer *lines)
{
	AUTO_BUFFER struct buffer file = { 0 };

	record_call_of(type, &file);
	return replay(&file, create_text(), lines);
}

TEST(no_cut_and_no_flipped_bit_gives_a_wrong_line)
{
	AUTO_BUFFER struct buffer file = { 0 }, whole = { 0 };

	record_call_of(&integer, &file);
	assert_ok(replay(&file, create_text(), &whole));
	for (size_t trial = 0; trial < 9 * file.size; trial++) {
		AUTO_BUFFER struct buffer bad = { 0 }, lines = { 0 };
		bool is_cut = trial % 9 == 8;

		buffer_append(&bad, file.bytes, is_cut ? trial / 9 : file.size);
		if (!is_cut)
			bad.bytes[trial / 9] ^= (char)(1 << trial % 9);

		struct error *error = replay(&bad, create_text(), &lines);
		/* zstd has a few bits that mean nothing. */
		if (!error || lines.size)
			assert_same_lines(&whole, &lines);
		if (is_cut)
			assert_non_null(strstr(error->message, bad.size ? "cut short" : "empty"));
		else if (error)
			assert_null(strstr(error->message, "cut short"));
		error_destroy(error);
	}
}

TEST(names_cannot_reach_the_terminal)
{
	AUTO_BUFFER struct buffer lines = { 0 };

	assert_ok(replay_call_of(&integer, &lines));
	buffer_append_char(&lines, '\0');
	assert_non_null(strstr(lines.bytes, " call(?[2J?x: 4096) "));
}

static void assert_refused(const struct type *type, const char *fault)
{
	AUTO_BUFFER struct buffer lines = { 0 };
	struct error *error = replay_call_of(type, &lines);

	assert_non_null(error);
	if (!strstr(error->message, fault))
		fail_msg("%s", error->message);
	assert_int_equal(lines.size, 0);
	error_destroy(error);
}

TEST(types_that_the_decoder_cannot_walk_are_refused)
{
	static const struct type empty = { TYPE_STRUCT };
	static const struct name ipv6 = NAME("ipv6"), future = NAME("future");
	struct expression sums[20] = { { EXPRESSION_CONSTANT } };

	for (size_t i = 1; i < COUNT_OF(sums); i++)
		sums[i] = (struct expression){ EXPRESSION_BINARY, .left = &sums[i - 1],
					       &sums[i - 1] };
	assert_refused(&(struct type){ TYPE_BYTES, .length = &sums[19] }, "too long");
	assert_refused(&(struct type){ TYPE_POINTER }, "lacks a part");
	assert_refused(&(struct type){ TYPE_ARRAY, .inner = &empty }, "lacks a part");
	assert_refused(&(struct type){ TYPE_INTEGER, 4, .meaning = MEANING_FLAGS }, "lacks a part");
	assert_refused(&(struct type){ TYPE_HOOK, .inner = &integer, .name = &ipv6 }, "not suit");
	assert_refused(&(struct type){ TYPE_HOOK, .inner = &integer, .name = &future }, "newer");
}

/* Pointers to arrays of pointers, `depth` times over. `types` has room for twice that. */
static const struct type *nest_arrays(struct type *types, int depth)
{
	const struct type *inner = &integer;

	for (struct type *type = types; type < types + 2 * depth; type += 2) {
		type[0] = (struct type){ TYPE_ARRAY, .inner = inner };
		type[1] = (struct type){ TYPE_POINTER, 8, .inner = type };
		inner = type + 1;
	}
	return inner;
}

TEST(nesting_and_work_have_bounds)
{
	struct type types[2 * DEEPEST_NESTING];
	AUTO_BUFFER struct buffer lines = { 0 };

	assert_refused(nest_arrays(types, DEEPEST_NESTING), "nested too deeply");
	/* In full, this would be 8 to the power of 30 values. */
	assert_ok(replay_call_of(nest_arrays(types, 30), &lines));
	assert_in_range(lines.size, 1 << 10, 1 << 20);
}

RUN_TESTS(cmocka_unit_test(every_call_of_every_abi_replays_as_it_printed_live),
	  cmocka_unit_test(no_cut_and_no_flipped_bit_gives_a_wrong_line),
	  cmocka_unit_test(names_cannot_reach_the_terminal),
	  cmocka_unit_test(types_that_the_decoder_cannot_walk_are_refused),
	  cmocka_unit_test(nesting_and_work_have_bounds))
