/* The members by which a JSON trace names its host and its start. */
#pragma once

#include "base/buffer.h"
#include "event/trace_info.h"

/* Adds them to the first object in `lines`. Returns false if there is none yet. */
bool add_json_origin(struct buffer *lines, const struct trace_info *info);
