/* The parts of the JSON format that others are built from. */
#pragma once

#include "output/format.h"

/* Such as "syscall". */
const char *json_type_of(const struct event *event);
/* An object with the event's members, less its type, time, task and name. `format` is JSON's. */
void print_json_contents(struct format *format, const struct event *event, struct buffer *out);
