/*
 * --max-size: keeps a recording's file within a size, by replacing it with a copy that lacks the
 * oldest events. So at any moment the file is an ordinary recording.
 */
#pragma once

#include "output/destination.h"

struct window {
	struct destination *destination;
	uint64_t max_size;
	/* The file's, with what is pending. */
	uint64_t size;
	/* All that is not events, and so is never dropped. */
	struct buffer lasting;
	/* An array of the places at which the file may be cut, oldest first. */
	struct buffer cuts;
};

/* Call it before `block` is added to the destination. */
struct error *window_admit(struct window *window, const struct buffer *block, bool is_lasting);
void window_deinit(struct window *window);
