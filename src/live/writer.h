/* The thread that merges the rings' records, formats them and writes them out. */
#pragma once

#include "live/harvest.h"
#include "live/hooks.h"
#include "output/printer.h"

struct writer {
	struct printer *printer;
	/* NULL if no stacks are wanted. */
	struct event_sink *stacks;
	struct filter_stage filter;
	const struct live_config *config;
	const struct hooks *hooks;
	const struct drainers *drainers;
	struct timeline *timeline;
	struct harvester harvester;
	struct thread thread;
	/* Latches: no more records will come; and the thread has ended, perhaps by itself. */
	int finish, done;
	uint64_t next_shrinking;
	struct error *error;
};

struct error *writer_start(struct writer *writer, const struct live_config *config,
			   const struct hooks *hooks, const struct drainers *drainers);
/* Waits for the thread, which writes all that is left. Does nothing if it was never started. */
void writer_join(struct writer *writer);
void writer_deinit(struct writer *writer);
