/* The stage that leaves events out, alike in a live trace and in a replay. */
#pragma once

#include "filter/condition.h"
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
	/* NULL if there is none. It sees as much of each value as `limits` allow. */
	const struct condition *condition;
	struct limits limits;
	/* Globs for the events that start and stop the showing of others, or NULL. */
	const char *switch_on, *switch_off;
	/* What is traced for its own sake, not just for being a switch. Points go by their slots.
	 */
	struct selection named_calls;
	const bool *is_named_point;
	size_t named_point_count;
	bool shows_switches;
	/* Empty: any call. */
	struct path_set paths;
	/* NULL, or the calls that a user's hook may yet hide, which are not shown as begun. */
	const struct selection *undecided;
	/* 0: no limit. Notices do not count. */
	uint64_t max_events;
	/* A call counts towards that when it ends, rather than when it shows. */
	bool counts_ended_calls;
	/* The output has no use for a call until it ends. */
	bool hides_begun_calls;
};

/* A switch acts even if a filter leaves its event out, so then the kernel must send them all. */
static inline bool has_switches(const struct event_filter *filter)
{
	return filter->switch_on || filter->switch_off;
}

/* Whether it does more than the kernel does to a call that it only counts. */
static inline bool filter_needs_events(const struct event_filter *filter)
{
	return filter->hidden_outcomes || filter->max_events ||
	       !path_set_is_empty(&filter->paths) || filter->condition || has_switches(filter);
}

struct filter_stage {
	struct event_sink sink;
	const struct event_filter *filter;
	/* The calls that were passed on as begun, or threw a switch, and have not ended. */
	struct begun_call *begun;
	uint64_t shown_events, origin;
	bool is_switched_off;
};

void filter_stage_init(struct filter_stage *stage, const struct event_filter *filter,
		       struct event_sink *next);
void filter_stage_deinit(struct filter_stage *stage);
