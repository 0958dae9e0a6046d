/* The members by which a JSON trace names its host and its start. */
#pragma once

#include "base/buffer.h"
#include "event/trace_info.h"

/* Each has a comma before it. */
void print_json_origin(struct buffer *out, const struct trace_info *info);
/* Adds them to the first object in `lines`. Returns false if there is none yet. */
bool add_json_origin(struct buffer *lines, const struct trace_info *info);
