/* The routines of src/bpf/routines.h, taken from calltap's own object as it loads. */
#pragma once

#include <bpf/libbpf.h>

#include "program/code.h"

enum routine {
	ROUTINE_IS_TARGET,
	ROUTINE_KEEP_USER_HIT,
	ROUTINE_KEEP_KERNEL_HIT,
	ROUTINE_BEGIN_ENTER_HOOK,
	ROUTINE_BEGIN_EXIT_HOOK,
	ROUTINE_HIDE_SYSCALL,
	ROUTINE_PRINT_IN_TASK,
	ROUTINE_PRINT_IN_KERNEL,
	ROUTINE_COUNT,
};

struct routines {
	struct code each[ROUTINE_COUNT];
	/* The BTF that their functions refer to. */
	const struct btf *types;
	int handler;
};

/* Call this before the object is opened, and the next before it is loaded. */
void routines_init(struct routines *routines);
void routines_request(struct routines *routines, struct bpf_object *object);
/* Does nothing to zeroed routines. */
void routines_deinit(struct routines *routines);
