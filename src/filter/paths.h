/* Chooses calls by the files that they concern. */
#pragma once

#include "event/event.h"
#include "filter/fd_set.h"

/* Zeroed, it is empty. */
struct path_set {
	/* Each with its NUL. */
	struct buffer names;
	/* These match whatever they are on. */
	struct fd_set fds;
};

static inline bool path_set_is_empty(const struct path_set *set)
{
	return !set->names.size && fd_set_is_empty(&set->fds);
}

/*
 * Adds the path as it is, and as the kernel would name an fd on it. Returns the second if it is
 * another, for the caller to free, or NULL.
 */
char *path_set_add(struct path_set *set, const char *path);
void path_set_deinit(struct path_set *set);

/* Whether an argument of the call is one of the paths, or an fd on one. */
bool path_set_matches(const struct path_set *set, const struct event *event);
