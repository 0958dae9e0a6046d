/* The contents of a BLOCK_EVENTS. No block depends on the events of another. */
#pragma once

#include "event/event.h"
#include "record/bytes.h"

enum {
	REMEMBERED_SLOTS = 64
};

/* By slot, the arguments and then the result of a block's latest call. Only changes are written. */
typedef uint64_t call_memory[REMEMBERED_SLOTS][SYSCALL_ARGUMENTS + 1];

/* Times are noise, and stand apart so that the rest can repeat. A zeroed packer is empty. */
struct event_packer {
	struct buffer times, rest;
	struct record previous;
	call_memory calls;
};

void pack_event(struct event_packer *packer, const struct event *event);
/* Appends the events so far to `out`, and forgets them. */
void event_packer_drain(struct event_packer *packer, struct buffer *out);
void event_packer_deinit(struct event_packer *packer);

struct event_unpacker {
	/* The traced machine's byte order is not this one's. */
	bool is_swapped;
	struct cursor times;
	/* The latest event's record, whose task and time the next one starts from. */
	struct buffer flat;
	call_memory calls;
};

void event_unpacker_start(struct event_unpacker *unpacker, struct cursor *block);
/* Fills in the event's record, size and view. A fault shows in the block's cursor. */
void unpack_event(struct event_unpacker *unpacker, struct cursor *block, struct event *event);
void event_unpacker_deinit(struct event_unpacker *unpacker);
