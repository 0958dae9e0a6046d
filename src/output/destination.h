/* Where the trace goes: standard error, standard output or a private file. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "base/error.h"

struct destination {
	int fd;
	const char *name;
	/* A file that existed keeps its contents until destination_begin(). */
	bool needs_emptying;
	/* Instead, it is then renamed to NAME.old. */
	bool keeps_old;
	/* The traced command may write to the same pipe. */
	bool is_shared_pipe;
	struct buffer pending;
	/* A format that meets an error leaves it here, for the next flush to return. */
	struct error *error;
};

/* `path` is NULL for standard error, and "-" for standard output. */
struct error *destination_open(struct destination *destination, const char *path);
struct error *destination_begin(struct destination *destination);
/* Writes what is pending, however long the reader takes. */
struct error *destination_flush(struct destination *destination);
void destination_close(struct destination *destination);
