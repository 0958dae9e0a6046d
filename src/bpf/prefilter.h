/* Drops the calls that --filter is sure to leave out. */
#pragma once

#include "bpf/state.h"
#include "wire/prefilter.h"

struct prefilter prefilter;

struct subjects {
	__u64 each[SUBJECT_COUNT];
};

VERIFIED_ONCE __u32 next_test(__u32 index, const struct subjects *subjects)
{
	return subjects ? take_test(&prefilter.tests[index % MOST_TESTS], subjects->each)
			: VERDICT_KEEP;
}

/* The record has the call's arguments and the task's name, and at exit its result. */
VERIFIED_ONCE int is_dropped(const struct task_state *state, __u32 is_at_exit)
{
	if (!state)
		return false;

	const struct call_record *record = &state->capture.record;
	__u64 slot = record->slot;

	CLAMP(slot, UNKNOWN_SLOT);

	const __u16 *first = record->head.abi == ABI_I386 || record->head.abi == ABI_FOREIGN
				     ? prefilter.first_tests[1][slot]
				     : prefilter.first_tests[0][slot];
	__u32 index = first[is_at_exit & 1];
	if (index < FIRST_TEST)
		return index == VERDICT_DROP;

	struct subjects subjects = { { [SUBJECT_RESULT] = record->result,
				       record->end_time - record->head.time,
				       record->head.pid,
				       record->head.tid } };
	__builtin_memcpy(&subjects.each[SUBJECT_ARGUMENT], record->arguments,
			 sizeof(record->arguments));
	subjects.each[SUBJECT_COMM] = ((const __u64 *)record->head.comm)[0];
	subjects.each[SUBJECT_COMM + 1] = ((const __u64 *)record->head.comm)[1];
#pragma nounroll
	for (int step = 0; step < LONGEST_TEST_RUN && index >= FIRST_TEST; step++)
		index = next_test(index, &subjects);
	return index == VERDICT_DROP;
}
