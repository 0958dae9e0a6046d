/* The format that writes a recording. docs/recordings.md has its layout. */
#pragma once

#include "output/destination.h"
#include "output/format.h"

struct recorder_options {
	/* Those that the events are captured with. */
	struct limits limits;
	/* An array of struct site, which is complete by the time that the trace begins. */
	const struct buffer *sites;
	/* If not 0, the oldest events are dropped from `destination`, a file, to keep it this
	 * small. */
	uint64_t max_size;
	struct destination *destination;
	/* Returns its path for the caller to free, or NULL. */
	char *(*name_cgroup)(uint64_t id);
};

struct format *recorder_create(const struct recorder_options *options);
