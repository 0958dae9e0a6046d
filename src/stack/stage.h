/* The stage that turns what was captured of each stack into a CHUNK_FRAMES. */
#pragma once

#include "event/event.h"
#include "wire/stack.h"

/* It also takes the records of mappings and files out of the timeline. */
struct event_sink *stack_stage_create(const struct stack_settings *settings,
				      struct event_sink *next);
/* Does nothing to NULL. */
void stack_stage_destroy(struct event_sink *sink);
