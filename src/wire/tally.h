/* The sums behind a summary, which the kernel and user space keep by the same arithmetic. */
#pragma once

#include "wire/record.h"

#define TALLY_INLINE static inline __attribute__((always_inline))

/* Of durations, in nanoseconds. */
struct spread {
	__u64 total, least, most;
};

struct tally {
	__u64 calls;
	/* From entry to return, and the part of that which the task spent on a CPU. */
	struct spread wall, cpu;
	/* The sum of the squares of the wall times, in 128 bits. */
	__u64 squares_low, squares_high;
};

/* What the calls of one tally have in common. The kernel hashes up to 12 bytes in one round. */
struct tally_key {
	__u32 tid;
	/* Bit-fields, so that a word is stored whole: reading back one stored in parts stalls. */
	__u32 abi : 8;
	/* The low byte of control.season. */
	__u32 season : 8;
	__u32 slot : 16;
	__u32 bucket : 16;
	/* 0 for success. */
	__u32 error : 16;
};

struct thread_tally {
	struct tally tally;
	/* 0 unless the summary is by cgroup. */
	__u64 cgroup;
	__u64 pid;
	/* When the last of the calls began, and the thread's name then. */
	__u64 time;
	char comm[COMM_SIZE];
};

/* Each power of two is cut into 1 << BUCKET_BITS buckets of equal width. */
enum {
	BUCKET_BITS = 4,
	BUCKET_COUNT = (64 - BUCKET_BITS + 1) << BUCKET_BITS,
};

/* BPF cannot count leading zeros. */
TALLY_INLINE __u64 bucket_of(__u64 duration)
{
	__u64 shift = 0;

	for (int step = 32; step; step /= 2)
		if (duration >> shift >> BUCKET_BITS >> step)
			shift += step;
	return (shift << BUCKET_BITS) + (duration >> shift);
}

TALLY_INLINE void spread_merge(struct spread *into, const struct spread *from, int is_first)
{
	into->total += from->total;
	if (is_first || from->least < into->least)
		into->least = from->least;
	if (from->most > into->most)
		into->most = from->most;
}

/* `from` has at least one call. */
TALLY_INLINE void tally_merge(struct tally *into, const struct tally *from)
{
	spread_merge(&into->wall, &from->wall, !into->calls);
	spread_merge(&into->cpu, &from->cpu, !into->calls);
	into->squares_low += from->squares_low;
	into->squares_high += from->squares_high + (into->squares_low < from->squares_low);
	into->calls += from->calls;
}

/* Only the low half of the square is set, which is all of it below 2^32 ns. */
TALLY_INLINE struct tally tally_of(__u64 wall, __u64 off_cpu)
{
	__u64 cpu = wall - off_cpu;

	return (struct tally){ 1, { wall, wall, wall }, { cpu, cpu, cpu }, wall * wall };
}
