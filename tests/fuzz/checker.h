/* Gives each event to all of the formats, and aborts if any writes a control character. */
#pragma once

#include "record/reader.h"
#include "strace/options.h"
#include "summary/summary.h"

enum {
	FORMAT_COUNT = 4
};

struct checker {
	struct event_sink sink;
	struct format *formats[FORMAT_COUNT];
	struct summary *summaries[2];
	struct strace_options strace;
	struct buffer out;
};

void checker_init(struct checker *checker, const struct opening *opening, bool is_verbose);
void checker_deinit(struct checker *checker);
