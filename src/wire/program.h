/* What calltap and a user's program agree on. src/program/include/calltap.h is the other side. */
#pragma once

#include <linux/types.h>

#include "wire/abi.h"

/* Calls to these helpers, which no kernel has, become calls to routines. */
enum {
	HELPER_PRINT = 0x63740001,
	HELPER_HIDE_SYSCALL,
};

enum {
	/* Each has a bit in `tables.syscall_hooks`. */
	MOST_SYSCALL_HOOKS = 64
};

/* The most that a syscall's hook is passed. An entry has no result, and its arguments move up. */
struct hooked_call {
	__u64 unused;
	__s64 number;
	__u64 values[1 + SYSCALL_ARGUMENTS];
};
