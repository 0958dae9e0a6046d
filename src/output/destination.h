/* Where the trace goes: standard error, standard output or a private file. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/error.h"

struct destination {
	int fd;
	const char *name;
	/* A file that existed keeps its contents until destination_begin(). */
	bool was_regular_file, appends;
	/* Instead, it is then renamed to NAME.old. */
	bool keeps_old;
	/* The traced command may write to the same pipe. */
	bool is_shared_pipe;
	/* The command that reads it, if calltap started one. */
	FILE *reader;
	struct buffer pending;
	/* A format that meets an error leaves it here, for the next flush to return. */
	struct error *error;
};

/* `path` is NULL for standard error, and "-" for standard output. */
struct error *destination_open(struct destination *destination, const char *path, bool appends);
/* Runs a shell command that reads the trace. Closing waits for it to end. */
struct error *destination_open_command(struct destination *destination, const char *command);
struct error *destination_begin(struct destination *destination);
/* Writes what is pending, however long the reader takes. */
struct error *destination_flush(struct destination *destination);
void destination_close(struct destination *destination);
