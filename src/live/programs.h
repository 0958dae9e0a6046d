/* Runs the user's programs beside calltap's own. Each of these does nothing if there are none. */
#pragma once

#include "live/hooks.h"

/* After hooks_load(), and before hooks_attach(): a syscall's hook must run before calltap's. */
struct error *programs_start(struct hooks *hooks, const struct live_config *config);
/* How often the kernel has skipped a hook since the last time that this was asked. */
uint64_t programs_count_skips(const struct live_config *config);
/* After hooks_detach(): the kernel waits for RCU unless the last hook on a tracepoint goes first.
 */
void programs_detach(const struct live_config *config);
/* Puts their maps and globals, as events. */
void programs_report(const struct hooks *hooks, const struct live_config *config,
		     struct event_sink *sink);
