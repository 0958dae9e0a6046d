/* Which files a call worked on, and how many bytes it moved from and to each. */
#pragma once

#include "event/event.h"

enum {
	MOST_FILE_USES = SYSCALL_ARGUMENTS
};

struct file_use {
	/* It points into the event. */
	const char *path;
	size_t path_size;
	uint64_t read_bytes, written_bytes;
	/* With -yy, or NULL. */
	const struct file_details *details;
};

/* Returns how many there are, each with a path of its own. The call must have returned. */
size_t find_file_uses(const struct event *event, const struct limits *limits,
		      struct file_use uses[MOST_FILE_USES]);
