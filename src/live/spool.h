/* Keeps drained records until the output takes them: in memory, and past that in a private file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "wire/record.h"

struct block {
	struct block *next;
	size_t size;
	/* NULL if it is in the file. */
	char *bytes;
	off_t offset;
	/* What the ring lost right after these records. */
	struct losses losses;
};

const char *spool_directory(void);
/* The file has no name, so nothing is left on disk however calltap ends. */
int spool_open_file(void);

struct spool;

/*
 * With `has_reserve`, the spool takes somewhat more than `limit`, for what the traced tasks send
 * while they are being paused. Any thread may use it.
 */
struct spool *spool_create(size_t block_size, uint64_t limit, bool has_reserve);
void spool_destroy(struct spool *spool);
/* Gives up the room that is not in use. */
void spool_shrink(struct spool *spool);

/* From now on, keeps `*flag` set while the spool is full, which lasts until half of it is free. */
void spool_report_to(struct spool *spool, uint32_t *flag);
bool spool_is_full(struct spool *spool);

/* Returns NULL if there is no room. */
struct block *spool_store(struct spool *spool, const void *bytes, size_t size);
/* Releases the block, leaving its bytes at `*bytes`: one block's worth of heap, which may move. */
struct error *spool_retrieve(struct spool *spool, struct block *block, char **bytes);
