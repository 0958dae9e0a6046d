/* One live trace, from loading the programs to the last line. */
#pragma once

#include "live/command.h"
#include "live/config.h"
#include "output/printer.h"

/*
 * Runs the command, if there is one, and returns when it and the trace have both ended. What goes
 * wrong after the command has started is reported at once, and leaves the command running.
 */
struct error *trace_live(const struct live_config *config, struct command *command,
			 struct printer *printer);
