/* Which syscalls to trace: the lists that -e takes. */
#pragma once

#include "abi/abi.h"

/* The ABIs of this machine, indexed by enum abi_id. The others are NULL. */
struct abi_set {
	struct abi *abis[ABI_COUNT];
};

struct error *abi_set_init(struct abi_set *set);
void abi_set_deinit(struct abi_set *set);

/* A zeroed selection has seen no list, and selects every call. */
struct selection {
	bool has_list;
	/* A slot with no description stands for an unknown number. */
	bool is_selected[ABI_COUNT][SYSCALL_SLOTS];
};

/* Adds names, globs and classes, separated by commas. After a `!` they are taken away instead. */
struct error *selection_add(struct selection *selection, const struct abi_set *set,
			    const char *list);

static inline bool selection_has(const struct selection *selection, enum abi_id abi, int slot)
{
	return !selection->has_list || selection->is_selected[abi][slot];
}
