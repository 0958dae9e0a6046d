/* The stage that does in a replay what the kernel does in a live trace: it picks tasks and events.
 */
#pragma once

#include "live/config.h"

struct narrowing {
	struct event_sink sink;
	const struct live_config *config;
	/* For each point, whether it is wanted. */
	const bool *wants_point;
	uint64_t earliest_time;
	/* With -p, a flag for each pid: it was named, or started by one that has the flag. */
	bool *is_followed;
	/* Some event was of a task and on a CPU that the targets allow. */
	bool has_met_target;
	/* What went by, wanted or not. */
	struct losses losses;
	uint64_t lost_results;
};

void narrowing_init(struct narrowing *stage, const struct live_config *config,
		    const bool *wants_point, uint64_t start_time, struct event_sink *next);
void narrowing_deinit(struct narrowing *stage);
