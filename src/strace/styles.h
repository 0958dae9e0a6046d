/* The ways in which a template can print a value: `$name:STYLE`. One line for each, by name. */
#pragma once

#include "strace/render.h"

// clang-format off
#define STYLES(X)                                                               \
	X(address) /* where it is, or the address that it is */ \
	X(bare) /* an enum or flags, with no comment if it has no name */ \
	X(capabilities) /* a list of them, as `1<<A|1<<B` */ \
	X(count) /* how many elements it has */ \
	X(cut) /* a name, cut like data */ \
	X(date) /* seconds since 1970, in local time */ \
	X(date_note) /* seconds and the field after them, as a comment */ \
	X(device) /* as `makedev(A, B)` */ \
	X(errno) /* an error number of either sign, by name */ \
	X(given) /* only what went in, by its rules */ \
	X(hex) /* as `%#x` */ \
	X(hex_string) /* every byte as an escape */ \
	X(int) /* the low 32 bits, as `%d` */ \
	X(interrupted_call) /* the name of what restart_syscall resumes */ \
	X(named) /* a constant by its name, whatever -X says */ \
	X(node_mask) /* a set of `maxnode` NUMA nodes, as words */ \
	X(padded_hex) /* as `%#0*x`, as wide as its type */ \
	X(plain) /* with no rule, and no brackets around it */ \
	X(signed) /* as `%d` */ \
	X(syscall) /* a number, as `__NR_name` */ \
	X(task_name) /* a string, cut where the kernel cuts a name */ \
	X(terminal_characters) /* c_cc, with its indexes */ \
	X(terminal_control) /* c_cflag, with its input speed shifted */ \
	X(ticks) /* clock ticks, and the seconds that they make */ \
	X(unsigned) /* as `%u` */ \
	X(unterminated) /* data, without a NUL at its end */ \
	/* end */
// clang-format on

#define DECLARE_STYLE(name) style_function style_##name;
STYLES(DECLARE_STYLE)

style_function *find_style(const char *name);
