/* Merges streams of records, each in its own order, into one timeline. */
#pragma once

#include "event/timeline.h"

enum stream_state {
	STREAM_READY,
	/* All that was sent before this was asked has been read. */
	STREAM_EMPTY,
	/* A record is being written, and others may be stuck behind it. */
	STREAM_BLOCKED,
};

struct stream {
	/* NULL once it is consumed. */
	const struct record *record;
	size_t size;
	/* Sets those two to the next record, if it returns STREAM_READY. */
	enum stream_state (*read)(struct stream *stream);
};

/*
 * Adds the records that stand before `limit`, which must not be in the future, to the timeline.
 * Gives their count, and returns false if a blocked stream keeps some back.
 */
bool merge_streams(struct stream *const *streams, size_t stream_count, uint64_t limit,
		   struct timeline *timeline, uint64_t *count);
