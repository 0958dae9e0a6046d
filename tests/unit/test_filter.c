/* --filter: its errors, and that the kernel's tests never drop what user space would keep. */
#include <stdio.h>

#include "filter/condition.h"
#include "unit.h"

static const char *const comms[] = { "cat", "a_longer_name", "a_longer_nam" };
static const int64_t numbers[] = {
	0, 1, 2, 3, -1, -2, -100, 4096, 0x80000000, 1LL << 32, INT64_MIN
};

static void add_comparison(struct buffer *text, uint64_t *seed)
{
	static const char *const fields[] = { "fd",  "count", "flags", "dfd", "offset",	 "buf",
					      "ret", "errno", "pid",   "tid", "args.pid" };
	static const char *const relations[] = { "==", "!=", "<", "<=", ">", ">=", "&" };
	AUTO_FREE char *comparison = NULL;

	if (!random_below(seed, 8))
		comparison = format_string("comm %s %s", relations[random_below(seed, 2)],
					   comms[random_below(seed, COUNT_OF(comms))]);
	else if (!random_below(seed, 8))
		comparison = format_string("duration %s 2ns", relations[random_below(seed, 6)]);
	else
		comparison =
			format_string("%s %s %lld", fields[random_below(seed, COUNT_OF(fields))],
				      relations[random_below(seed, COUNT_OF(relations))],
				      (long long)numbers[random_below(seed, COUNT_OF(numbers))]);
	buffer_append_string(text, comparison);
}

static void add_clause(struct buffer *text, unsigned depth, uint64_t *seed)
{
	if (!depth || !random_below(seed, 3)) {
		add_comparison(text, seed);
		return;
	}
	buffer_append_string(text, random_below(seed, 3) ? "(" : "!(");
	add_clause(text, depth - 1, seed);
	buffer_append_string(text, random_below(seed, 2) ? " && " : "||");
	add_clause(text, depth - 1, seed);
	buffer_append_char(text, ')');
}

static struct call_record random_call(uint64_t *seed)
{
	struct call_record call = { { .flags = CALL_RETURNED,
				      .pid = random_below(seed, 4),
				      .tid = random_below(seed, 4),
				      .comm = "xxxxxxxxxxxxxxx" },
				    .end_time = random_below(seed, 4),
				    .result = numbers[random_below(seed, COUNT_OF(numbers))] };

	snprintf(call.head.comm, COMM_SIZE, "%s", comms[random_below(seed, COUNT_OF(comms))]);
	for (int i = 0; i < SYSCALL_ARGUMENTS; i++)
		call.arguments[i] = (uint64_t)numbers[random_below(seed, COUNT_OF(numbers))];
	return call;
}

static bool is_dropped(const struct prefilter *prefilter, uint32_t index,
		       const struct call_record *call)
{
	__u64 subjects[SUBJECT_COUNT] = { [SUBJECT_RESULT] = (__u64)call->result,
					  call->end_time,
					  call->head.pid,
					  call->head.tid };

	memcpy(subjects, call->arguments, sizeof(call->arguments));
	memcpy(subjects + SUBJECT_COMM, call->head.comm, COMM_SIZE);
	while (index >= FIRST_TEST)
		index = take_test(&prefilter->tests[index], subjects);
	return index == VERDICT_DROP;
}

TEST(the_kernel_drops_most_of_what_does_not_match_and_nothing_that_does)
{
	/* read, lseek, getpid, kill and openat */
	static const int slots[] = { 0, 8, 39, 62, 257 };
	static struct prefilter prefilter;
	struct limits limits = limits_for(32);
	uint64_t seed = 7, dropped = 0, unwanted = 0;
	struct abi *abi;

	assert_ok(abi_create(ABI_X86_64, builtin_descriptions, &abi));
	for (int round = 0; round < 5000; round++) {
		__attribute__((cleanup(arena_deinit))) struct arena arena = { 0 };
		const struct syscall *syscall = abi->syscalls[slots[round % COUNT_OF(slots)]];
		AUTO_BUFFER struct buffer text = { 0 };
		const struct condition *condition;
		uint16_t used = 0, first[2];

		add_clause(&text, 3, &seed);
		buffer_append_char(&text, '\0');
		assert_ok(condition_parse(text.bytes, &arena, &condition));
		prefilter_add(&prefilter, &used, condition, abi, syscall, first);
		for (int turn = 0; turn < 20; turn++) {
			struct call_record call = random_call(&seed);
			struct event event = { &call.head, sizeof(call), VIEW_WHOLE, abi, syscall };
			bool is_wanted = condition_matches(condition, &event, &limits);
			bool is_gone = is_dropped(&prefilter, first[0], &call) ||
				       is_dropped(&prefilter, first[1], &call);

			if (is_wanted && is_gone)
				fail_msg("%s drops a matching %s", text.bytes, syscall->name.text);
			dropped += is_gone;
			unwanted += !is_wanted;
		}
	}
	assert_true(dropped > unwanted * 3 / 4);
	abi_destroy(abi);
}

static struct error *parse(const char *text)
{
	__attribute__((cleanup(arena_deinit))) struct arena arena = { 0 };
	const struct condition *condition;

	return condition_parse(text, &arena, &condition);
}

TEST(errors_show_their_place)
{
	assert_fails(parse("fd = 3"),
		     "--filter: at column 4, 'fd >>>= 3': expected one of == != < <= > >= & ~");
	assert_fails(parse("(fd == 3"),
		     "--filter: at column 9, '(fd == 3>>>': expected &&, || or )");
	assert_fails(parse("fd == 3 and"),
		     "--filter: at column 9, 'fd == 3 >>>and': expected && or ||");
	assert_fails(parse("a ~ \"b"),
		     "--filter: at column 5, 'a ~ >>>\"b': this quote is never closed");
	assert_fails(
		parse("a =="),
		"--filter: at column 5, 'a ==>>>': expected a number, a name or a quoted string");
}

TEST(nesting_is_bounded)
{
	static char text[100000];
	struct error *error = parse(memset(text, '(', sizeof(text) - 1));

	assert_non_null(strstr(error->message, "can nest at most 64 deep"));
	error_destroy(error);
}

RUN_TESTS(cmocka_unit_test(the_kernel_drops_most_of_what_does_not_match_and_nothing_that_does),
	  cmocka_unit_test(errors_show_their_place), cmocka_unit_test(nesting_is_bounded))
