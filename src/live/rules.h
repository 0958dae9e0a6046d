/* Compiles the selected calls into the rules and plans that BPF follows. */
#pragma once

#include "live/config.h"
#include "live/shared_array.h"
#include "wire/control.h"

/* Fills in the tables' `rules` and `is_watched`, and creates the map of ops. */
struct error *compile_rules(const struct live_config *config, struct tables *tables,
			    struct shared_array *ops);
