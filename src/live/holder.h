/*
 * Pauses the tasks that ask for it while there is no room for their records.
 *
 * It uses ptrace, the one means that a parent cannot see and that ends when calltap does. A task
 * asks at the end of a call and then spins, so it stops on its way out, with nothing to interrupt.
 */
#pragma once

#include "live/drainers.h"

struct holder {
	struct drainers *drainers;
	struct ring_buffer *requests;
	struct thread thread;
	int stop;
	bool has_seized;
};

struct error *holder_start(struct holder *holder, struct drainers *drainers, int requests_fd);
/* Lets every task go on. Does nothing to a holder that is zeroed or stopped. */
void holder_stop(struct holder *holder);
