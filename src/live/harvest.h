/* Moves the kernel's tallies into the summary, so that its map has room for new ones. */
#pragma once

#include "live/hooks.h"

enum {
	MOST_TALLIES = 64 << 10
};

struct harvester {
	const struct live_config *config;
	const struct hooks *hooks;
	const struct drainers *drainers;
	uint64_t last_time;
};

/* Call it often, and once with `is_last` after the hooks are detached. */
struct error *harvest_if_due(struct harvester *harvester, bool is_last);
