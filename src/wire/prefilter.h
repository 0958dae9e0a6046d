/* The part of --filter that needs only numbers, as tests that the kernel makes. */
#pragma once

#include "wire/abi.h"
#include <linux/types.h>

enum test_subject {
	SUBJECT_ARGUMENT = 0, /* the first of six */
	SUBJECT_RESULT = SYSCALL_ARGUMENTS,
	SUBJECT_DURATION,
	SUBJECT_PID,
	SUBJECT_TID,
	SUBJECT_COMM, /* two words */
	SUBJECT_COUNT = 16,
};

enum {
	VERDICT_KEEP,
	VERDICT_DROP,
	FIRST_TEST,
	MOST_TESTS = 1024,
	/* A call that is not decided by then is kept, for user space to judge. */
	LONGEST_TEST_RUN = 24,
};

/* Goes to `less`, `equal` or `greater` as `(subject & mask) ^ flipped` compares to `value`. */
struct test {
	__u64 mask, flipped, value;
	__u16 subject;
	__u16 less, equal, greater;
};

struct prefilter {
	/* Where to start, at a call's entry and at its exit. */
	__u16 first_tests[HOST_ABIS][SYSCALL_SLOTS][2];
	struct test tests[MOST_TESTS];
};

static inline __attribute__((always_inline)) __u32 take_test(const struct test *test,
							     const __u64 *subjects)
{
	__u64 value = (subjects[test->subject % SUBJECT_COUNT] & test->mask) ^ test->flipped;

	return value == test->value  ? test->equal
	       : value < test->value ? test->less
				     : test->greater;
}
