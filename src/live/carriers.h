/* Finds the processes that carry the trace to the user, whose calls would otherwise feed it. */
#pragma once

#include "base/buffer.h"

/* Arrays of pids, as uint32_t. */
struct carriers {
	struct buffer all;
	/* Those that have the trace as standard input, and so hand it to what they start. */
	struct buffer filters;
};

/* Also says who they are. */
void carriers_init(struct carriers *carriers, int output_fd);
void carriers_deinit(struct carriers *carriers);
