/* One CPU's ring, the blocks that were drained from it, and the stream that they make. */
#pragma once

#include "base/thread.h"
#include "event/merge.h"
#include "live/spool.h"
#include "wire/control.h"

struct ring {
	struct stream stream;
	int fd;
	size_t size, block_size;
	/* Shared with the kernel. `data` is mapped twice in a row, so records never wrap. */
	unsigned long *consumer_position;
	const unsigned long *producer_position;
	const char *data;
	struct gauge *gauge;
	struct spool *spool;

	/* Guards the consumer's position and the next four. */
	pthread_mutex_t lock;
	struct block *oldest, *newest;
	struct losses reported, noticed;
	/* Where the ring stood when `noticed` was. */
	unsigned long loss_position;

	/* What the stream is reading, and the notice that comes after it. */
	char *reading;
	size_t read_bytes, reading_size;
	struct lost_record lost;
	struct losses following_losses;
	struct error *error;
};

/* `size` is a power of two, and `block_size` at least that of a record. */
struct error *ring_init(struct ring *ring, size_t size, size_t block_size, struct gauge *gauge,
			struct spool *spool);
/* Does nothing to one that is zeroed. */
void ring_deinit(struct ring *ring);

size_t ring_fill(const struct ring *ring);
/* Moves whole blocks to the spool. Returns false if the spool has no room for one. */
bool ring_drain(struct ring *ring);
