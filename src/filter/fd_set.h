/* A choice of fds, by number. A zeroed set is empty. */
#pragma once

#include "base/buffer.h"

struct fd_set {
	/* An array of uint32_t. */
	struct buffer listed;
	bool is_inverted;
};

static inline bool fd_set_is_empty(const struct fd_set *set)
{
	return !set->listed.size && !set->is_inverted;
}

static inline bool fd_set_has(const struct fd_set *set, int32_t fd)
{
	return fd >= 0 && ids_contain(&set->listed, (uint32_t)fd) != set->is_inverted;
}
