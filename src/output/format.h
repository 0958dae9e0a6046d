/* Output formats: each turns events into lines. */
#pragma once

#include "base/buffer.h"
#include "event/event.h"
#include "event/trace_info.h"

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
	/* These may be NULL. They run before the first event, whenever none is at hand, and last.
	 */
	void (*begin)(struct format *format, const struct trace_info *info, struct buffer *out);
	void (*pause)(struct format *format, struct buffer *out);
	void (*finish)(struct format *format, struct buffer *out);
	/* If not NULL, it runs after that until it returns false, to write a long ending in parts.
	 */
	bool (*write_more)(struct format *format, struct buffer *out);
};

struct format *text_format_create(const struct format_options *options);
struct format *json_format_create(const struct format_options *options);
struct format *chrome_format_create(const struct format_options *options);
/* For a format in which no line depends on another. */
struct format *
parallel_format_create(struct format *(*create)(const struct format_options *options),
		       const struct format_options *options);
