/* Output formats: each turns events into lines. */
#pragma once

#include "base/buffer.h"
#include "event/event.h"

struct format_options {
	struct limits limits;
	bool shows_zeros;
	bool shows_cpu;
	bool hides_comm;
	bool has_absolute_times;
	bool has_colour;
};

struct format {
	/* Appends whole lines, or nothing. */
	void (*write)(struct format *format, const struct event *event, struct buffer *out);
	void (*destroy)(struct format *format);
};

struct format *text_format_create(const struct format_options *options);
struct format *json_format_create(const struct format_options *options);
