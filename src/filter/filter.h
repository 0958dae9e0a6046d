/* The stage that leaves events out, alike in a live trace and in a replay. */
#pragma once

#include "filter/paths.h"

/* How a call ended, as strace's `status=` has it. */
enum outcome {
	OUTCOME_SUCCESSFUL = 1 << 0,
	OUTCOME_FAILED = 1 << 1,
	/* It never returned, its result was lost, or the trace ended first. */
	OUTCOME_UNFINISHED = 1 << 2,
	OUTCOME_UNAVAILABLE = 1 << 3,
	OUTCOME_DETACHED = 1 << 4,
	OUTCOME_ANY = (1 << 5) - 1
};

struct event_filter {
	/* Of enum outcome. */
	uint64_t hidden_outcomes;
	bool only_failures;
	uint64_t least_duration;
	/* Empty: any call. */
	struct path_set paths;
	/* 0: no limit. Notices do not count. */
	uint64_t max_events;
	/* A call counts towards that when it ends, rather than when it shows. */
	bool counts_ended_calls;
};

/* Whether it does more than the kernel does to a call that it only counts. */
static inline bool filter_needs_events(const struct event_filter *filter)
{
	return filter->hidden_outcomes || filter->max_events || !path_set_is_empty(&filter->paths);
}

struct filter_stage {
	struct event_sink sink;
	const struct event_filter *filter;
	/* The calls that were passed on as begun, and have not ended. */
	struct begun_call *begun;
	uint64_t shown_events;
};

void filter_stage_init(struct filter_stage *stage, const struct event_filter *filter,
		       struct event_sink *next);
void filter_stage_deinit(struct filter_stage *stage);
