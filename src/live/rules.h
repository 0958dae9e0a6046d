/* Compiles the tables and plans that BPF follows, in the background while the programs load. */
#pragma once

#include "live/drainers.h"
#include "plan/plan.h"

struct rulebook {
	const struct live_config *config;
	struct tables tables;
	struct plans plans;
	/* An array of struct point_hook, with no programs yet. It outlasts the rulebook. */
	struct buffer point_hooks;
	struct thread thread;
};

struct error *rulebook_start(struct rulebook *rulebook, const struct live_config *config,
			     const struct drainers *drainers);
/* `ops` has room for MOST_OPS. */
struct error *rulebook_finish(struct rulebook *rulebook, struct tables *tables, struct op *ops);
void rulebook_deinit(struct rulebook *rulebook);

/* For the filter's condition. The ABIs must have been built. */
void fill_prefilter(const struct live_config *config, struct prefilter *prefilter);
