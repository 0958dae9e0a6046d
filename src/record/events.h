/* The contents of a BLOCK_EVENTS. No block depends on the events of another. */
#pragma once

#include "event/event.h"
#include "record/bytes.h"

/* Times are noise, and stand apart so that the rest can repeat. A zeroed packer is empty. */
struct event_packer {
	struct buffer times, rest;
	struct record previous;
};

void pack_event(struct event_packer *packer, const struct event *event);
/* Appends the events so far to `out`, and forgets them. */
void event_packer_drain(struct event_packer *packer, struct buffer *out);
void event_packer_deinit(struct event_packer *packer);

struct event_unpacker {
	/* The traced machine's byte order is not this one's. */
	bool is_swapped;
	struct cursor times, *rest;
	struct record previous;
	/* The latest event's record. */
	struct buffer flat;
};

void event_unpacker_start(struct event_unpacker *unpacker, struct cursor *block);
/* Fills in the event's record, size and view. A fault shows in the block's cursor. */
void unpack_event(struct event_unpacker *unpacker, struct event *event);
void event_unpacker_deinit(struct event_unpacker *unpacker);
