/* Turns an event's captured bytes into values. */
#pragma once

#include "event/event.h"
#include "type/value.h"

/* For a call or a point. A begun call gives its inputs, and a continued one its outputs. */
void decode_arguments(const struct event *event, const struct limits *limits,
		      struct value_sink *sink);
/* For a call that succeeded. Gives one value, with no name. */
void decode_result(const struct event *event, const struct limits *limits, struct value_sink *sink);
/* Gives one struct, with no name. */
void decode_siginfo(const struct event *event, const struct limits *limits,
		    struct value_sink *sink);

/* For a POINT_PRINT. Without the newline that ends it. */
struct name decode_printed_text(const struct event *event);

struct error_name {
	const char *name;
	const char *meaning;
};

/* Both are NULL for a number that the kernel does not use. */
struct error_name error_name(int number);
