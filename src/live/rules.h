/* Compiles the selected calls into the rules and plans that BPF follows. */
#pragma once

#include "live/config.h"
#include "wire/control.h"

/* Fills in the tables' `rules` and `is_watched`, and up to MOST_OPS ops. */
struct error *compile_rules(const struct live_config *config, struct tables *tables,
			    struct op *ops);
