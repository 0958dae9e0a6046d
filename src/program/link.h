/* Puts a hook's program together: a generated entry, the user's code, and calltap's routines. */
#pragma once

#include "program/program.h"
#include "program/routines.h"

struct linkage {
	const struct routines *routines;
	/* How much higher the ids of their types are in the program's BTF. */
	uint32_t type_shift;
	const struct site *sites;
	/* Syscall hooks go on classic tracepoints, as calltap's own do. */
	bool has_classic_hooks;
};

struct linked_hook {
	struct code code;
	enum bpf_prog_type type;
	/* Which instructions are the user's. */
	uint32_t user_start, user_end;
};

struct error *link_hook(const struct linkage *linkage, const struct program_hook *hook,
			const struct code *user, struct linked_hook *linked);

static inline bool is_on_uprobe(const struct linkage *linkage, const struct program_hook *hook)
{
	return hook->kind == HOOK_PROBE && linkage->sites[hook->first_site].kind >= SITE_USER;
}
