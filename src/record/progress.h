/* Says on a terminal how far a long replay has come. */
#pragma once

#include "output/printer.h"
#include "record/reader.h"

struct progress {
	const struct reader *reader;
	struct printer *printer;
	/* The recording's, or 0 if that is not known. */
	uint64_t size;
	/* When to draw next, or 0 for never. */
	uint64_t due;
	bool shares_terminal, is_drawn;
};

void progress_init(struct progress *progress, const struct reader *reader, struct printer *printer);
void progress_update(struct progress *progress);
void progress_erase(struct progress *progress);
