/* A process that waits for calltap to end, in whatever way, and then kills what it traced. */
#pragma once

#include "live/hooks.h"

/* Call it before attaching, or it would be taken for the command. */
struct error *killer_start(const struct hooks *hooks);
