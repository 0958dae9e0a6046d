/* The cgroup v2 hierarchy. The caller frees each path. */
#pragma once

#include <stdint.h>

/* NULL if it is not mounted. */
char *find_cgroup_mount(void);
/* As /proc/PID/cgroup gives it. NULL if the cgroup is gone, or out of calltap's sight. */
char *cgroup_path_of(uint64_t id);
