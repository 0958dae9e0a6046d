/* The stage that leaves events out, alike in a live trace and in a replay. */
#pragma once

#include "filter/paths.h"

struct event_filter {
	bool only_failures;
	uint64_t least_duration;
	/* Empty: any call. */
	struct path_set paths;
	/* 0: no limit. Notices do not count. */
	uint64_t max_events;
};

/* Whether it does more than the kernel does to a call that it only counts. */
static inline bool filter_needs_events(const struct event_filter *filter)
{
	return filter->max_events || filter->paths.names.size;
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
