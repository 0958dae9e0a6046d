/* The frames of one stack, as they are put together. */
#pragma once

#include "event/frames.h"

struct stack {
	struct buffer *frames;
	/* How many more may be shown. */
	uint32_t room;
	bool ends_in_gap;
};

static inline void stack_add_gap(struct stack *stack)
{
	if (!stack->ends_in_gap)
		frame_append(stack->frames, &(struct frame){ FRAME_GAP });
	stack->ends_in_gap = true;
}

/* Call it before adding a frame. If it returns false, the stack is full, and shows as cut. */
static inline bool stack_take_room(struct stack *stack)
{
	if (!stack->room) {
		stack_add_gap(stack);
		return false;
	}
	stack->room--;
	stack->ends_in_gap = false;
	return true;
}
