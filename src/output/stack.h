/* An event's stack, in each format. These write nothing for an event that has none. */
#pragma once

#include "output/json_values.h"
#include "output/text_values.h"

/* Whole lines. */
void print_text_stack(struct text_values *values, const struct event *event);
void print_strace_stack(struct buffer *out, const struct event *event, bool shows_sources);

/* The member "stack". */
void print_json_stack(struct json_values *values, const struct event *event, struct buffer *out);
