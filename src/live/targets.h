/* Checks and resolves the targets that a user names. */
#pragma once

#include "live/config.h"

struct error *targets_set_user(struct targets *targets, const char *user);
/* Takes a path in the cgroup v2 hierarchy, with or without its mount point, or a unit's name. */
struct error *targets_set_cgroup(struct targets *targets, const char *cgroup);
/* Checks that the tasks and CPUs exist. */
struct error *targets_check(const struct targets *targets);
void targets_deinit(struct targets *targets);
