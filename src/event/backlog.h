/*
 * Decides where each call stands in the timeline, and whether it takes one line or two.
 *
 * A call stands where it began, so events wait here behind one that has not returned, for a while.
 * A call that `waits` stands where it ended instead, since others may have caused its return.
 */
#pragma once

#include "base/buffer.h"
#include "event/event.h"
#include "type/site.h"

/* What the numbers in records stand for. */
struct catalog {
	/* Indexed by enum abi_id. */
	struct abi *const *abis;
	const struct site *sites;
};

/* A call whose entry came by itself. */
struct open_call {
	/* Its record and flat chunks, which grow when it returns. */
	struct buffer flat;
	enum {
		OPEN_QUEUED,
		/* It ended while queued, and takes one line at its entry. */
		OPEN_COMPLETE,
		OPEN_BEGUN,
	} state;
	bool waits;
};

struct backlog {
	struct catalog catalog;
	struct event_sink *sink;
	struct buffer entries;
	size_t head;
	/* The last entry's call, if that is its entry. */
	struct open_call *newest;
	/* The last call to be shown, whose memory serves the next. */
	struct open_call *spare;
	/* Nothing more is shown. */
	bool is_done;
};

/* Build a record at the end of `entries`, between these two. */
size_t backlog_begin_record(struct backlog *backlog);
void backlog_end_record(struct backlog *backlog, size_t start);

struct open_call *backlog_new_call(struct backlog *backlog);
/* The backlog owns the call from here on, and destroys it some time after backlog_end_call(). */
void backlog_open_call(struct backlog *backlog, struct open_call *call);
void backlog_end_call(struct backlog *backlog, struct open_call *call);

/* Passes on the events that need not wait, given that the timeline has reached `now`. */
void backlog_advance(struct backlog *backlog, uint64_t now);
/* Gives up the room that is not in use. */
void backlog_shrink(struct backlog *backlog);
void backlog_deinit(struct backlog *backlog);
