/* The last stage: it hands events to a format, and the format's bytes to a destination. */
#pragma once

#include "output/format.h"
#include "output/task_files.h"

struct printer {
	/* It is done once a write has failed. */
	struct event_sink sink;
	struct format *format;
	struct destination *destination;
	/* If not NULL, it takes all that concerns one task. */
	struct task_files *task_files;
	struct error *error;
	/* The lines are JSON, and none has yet said where and when the trace was made. */
	bool owes_origin;
	struct trace_info info;
};

void printer_init(struct printer *printer, struct format *format, struct destination *destination);
/* Call it once nothing can keep the trace from starting: it empties a file that exists. */
struct error *printer_begin(struct printer *printer, const struct trace_info *info);
void printer_write_pending(struct printer *printer);
/* No more events are at hand for now. */
void printer_flush(struct printer *printer);
/* Writes all that is left, and returns the first error that any write met. */
struct error *printer_finish(struct printer *printer);
