/* The kernel's part of a stack. */
#pragma once

#include "stack/stack.h"
#include "symbols/symbols.h"

/* A zeroed one is ready. The symbols are read when they are first needed. */
struct kernel_frames {
	struct symbol_table symbols;
	bool has_read_symbols;
};

void kernel_frames_deinit(struct kernel_frames *kernel);
/* `chunk` is the event's CHUNK_KERNEL_STACK. */
void kernel_frames_add(struct kernel_frames *kernel, const struct chunk *chunk,
		       struct stack *stack);
