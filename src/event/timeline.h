/* Turns records, in order of position, into events: joins a call's parts and pairs its halves. */
#pragma once

#include "event/backlog.h"

struct timeline;

struct timeline *timeline_create(const struct catalog *catalog, struct event_sink *sink);
void timeline_destroy(struct timeline *timeline);
/* Gives up the room that is not in use. */
void timeline_shrink(struct timeline *timeline);

void timeline_add(struct timeline *timeline, const struct record *record, size_t size);
/* No record that stands before `now` is still to come. */
void timeline_advance(struct timeline *timeline, uint64_t now);
/* Reports the calls that have not returned, and ends the timeline. */
void timeline_finish(struct timeline *timeline);
/* Ends it with nothing more reported. */
void timeline_abandon(struct timeline *timeline);

/* Whether it has ended, which it also does when a stage after it is done. */
bool timeline_is_done(const struct timeline *timeline);

struct timeline_losses {
	struct losses records;
	/* Calls that are shown, but without their result. */
	uint64_t results;
};

const struct timeline_losses *timeline_losses(const struct timeline *timeline);
