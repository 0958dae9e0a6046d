/* What is known of a set of calls: how many, which errors, and how long they took. */
#pragma once

#include <stdint.h>

#include "wire/tally.h"

enum {
	/* A call whose entry was not seen, and a point, has no duration. */
	NO_BUCKET = BUCKET_COUNT,
	FIRST_ERROR_BIN = BUCKET_COUNT,
};

/* Counts the calls of one bucket, or with one error. */
struct bin {
	uint64_t count : 48;
	uint64_t key : 16;
};

/* A zeroed one is empty. */
struct statistics {
	uint64_t calls, errors;
	/* Of the calls that have a duration. */
	struct tally timed;
	/* In order of key, and only those in use, since there is a set for each thread and call. */
	struct bin *bins;
	uint32_t bin_count;
};

/* The calls of `tally` all fall in `bucket`, and all failed with `error` unless that is 0. */
void statistics_add(struct statistics *statistics, const struct tally *tally, unsigned bucket,
		    unsigned error);
void statistics_deinit(struct statistics *statistics);

/* The bins before this one are buckets, and the rest are errors. */
const struct bin *first_error_bin(const struct statistics *statistics);
/* The shortest duration that falls in the bucket. */
uint64_t bucket_start(unsigned bucket);

/* These need at least one timed call. */
uint64_t statistics_mean(const struct statistics *statistics);
/* The sample standard deviation. */
double statistics_deviation(const struct statistics *statistics);
/* The duration that `percent` of the calls did not exceed, to within half a bucket. */
uint64_t statistics_percentile(const struct statistics *statistics, unsigned percent);
