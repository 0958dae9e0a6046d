/* The kernel's list of tracepoints, read without changing the system's mounts. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

/* Gives the fd of tracefs's `events` directory. */
struct error *tracefs_open(int *events);
/* Appends, in order, the names such as "sched:sched_switch" that match the glob. */
void tracefs_list(int events, const char *glob, struct arena *arena, struct buffer *names);
/* Gives one of a tracepoint's files, for the caller to free. */
struct error *tracefs_read(int events, const char *name, const char *file, char **text);

struct error *find_tracepoint(const char *name, uint64_t *id);
