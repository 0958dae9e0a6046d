/*
 * Probes on the returns of kernel functions. One that perf makes follows only ten calls at a time,
 * those of untraced tasks included. One that is defined in tracefs takes thousands, but outlasts
 * its maker, so a small process waits to remove these however calltap ends. There is one set of
 * them.
 */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

/* It forks, so call it before any hook is attached. `count` is how many there will be. */
struct error *return_probes_begin(size_t count);
/* The process that it has started, or 0. */
pid_t return_probes_remover(void);
/* Gives the id of a new one's tracepoint, or 0 and sets errno. With no symbol, `offset` is all. */
uint64_t return_probe_define(const char *symbol, uint64_t offset);
/* The returns that they have missed in all. */
uint64_t return_probes_count_misses(void);
/* After their events are closed. It does nothing if none were begun. */
void return_probes_end(void);
