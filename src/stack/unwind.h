/* The program's part of a stack. */
#pragma once

#include "stack/processes.h"
#include "stack/stack.h"

struct unwinder {
	enum stack_method method;
	struct modules modules;
	struct processes processes;
};

/* `saved` is the event's CHUNK_REGISTERS. */
void unwind(struct unwinder *unwinder, const struct event *event, const struct chunk *saved,
	    struct stack *stack);
