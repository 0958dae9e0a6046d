/* Turns a recording back into events. It trusts nothing in the file. */
#pragma once

#include "record/blocks.h"
#include "record/events.h"
#include "record/schema.h"

struct reader {
	struct opening opening;
	/* As they were recorded, and as far as they have been met. Others have no layout. */
	struct abi abis[ABI_COUNT];
	bool has_syscall[ABI_COUNT][SYSCALL_SLOTS];
	/* The events that --max-size dropped, and those plus the ones read so far. */
	uint64_t dropped_events, events;
	enum {
		READER_OPEN,
		READER_AT_END,
		/* The file ended before its closing block. */
		READER_CUT_SHORT
	} state;

	struct block_reader blocks;
	struct schema schema;
	struct event_unpacker unpacker;
};

/* Reads up to the end of the opening block. A reader needs reader_deinit() even if that fails. */
struct error *reader_init(struct reader *reader, FILE *file, const char *name);
/* The types that its events had go with it. */
void reader_deinit(struct reader *reader);

/* For the caller to free, or NULL if it is not known. */
char *reader_cgroup_path(const struct reader *reader, uint64_t id);

/* Reads one block, and passes its events on. */
struct error *reader_advance(struct reader *reader, struct event_sink *sink);
