/* A ring for each CPU, each with a thread that empties it into the spool. */
#pragma once

#include <semaphore.h>

#include "live/config.h"
#include "live/ring.h"

struct drainer {
	struct drainers *all;
	uint32_t index;
	int cpu;
	struct ring ring;
	struct thread thread;
	struct error *error;
};

struct drainers {
	struct drainer *each;
	uint32_t count;
	size_t ring_size, block_size;
	struct spool *spool;
	/* The maps that BPF finds a CPU's ring in. */
	int rings_fd, gauges_fd;
	struct gauge *gauges;
	sem_t ready;
	int stop;
};

/* Returns at once: the threads set their rings up meanwhile. */
struct error *drainers_start(struct drainers *drainers, const struct live_config *config);
struct error *drainers_wait_until_ready(struct drainers *drainers);
/* Does nothing to a zeroed set. */
void drainers_deinit(struct drainers *drainers);

/* How many bytes the fullest ring holds. */
size_t drainers_worst_fill(const struct drainers *drainers);
