/* Which syscalls to trace: the lists that -e takes. */
#pragma once

#include <string.h>

#include "abi/abi_set.h"

/* A zeroed selection has seen no list, and selects every call. */
struct selection {
	bool has_list;
	/* A slot with no description stands for an unknown number. */
	bool is_selected[ABI_COUNT][SYSCALL_SLOTS];
};

/* Adds names, globs and classes, separated by commas. After a `!` they are taken away instead. */
struct error *selection_add(struct selection *selection, struct abi_set *set, const char *list);
/* One word of such a list. */
struct error *selection_add_word(struct selection *selection, struct abi_set *set, const char *word,
				 bool is_negated);

/* Adds or takes away one name, number, glob, class or /regex. It leaves `has_list` alone. */
struct error *selection_add_item(struct selection *selection, struct abi_set *set, const char *item,
				 bool is_selected);

static inline bool selection_is_empty(const struct selection *selection)
{
	return selection->has_list &&
	       !memchr(selection->is_selected, true, sizeof(selection->is_selected));
}

static inline bool selection_has(const struct selection *selection, enum abi_id abi, int slot)
{
	return !selection->has_list || selection->is_selected[abi][slot];
}
