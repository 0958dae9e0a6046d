/* The kernel's BTF, with the names that calltap asks for found in one pass over its many types. */
#pragma once

#include <bpf/btf.h>
#include <stdint.h>
#include <uthash.h>

#include "base/arena.h"

struct named_type {
	uint32_t id;
	/* Structs in different files can have one name. */
	const struct named_type *namesake;
	UT_hash_handle hh;
};

struct type_index {
	struct btf *btf;
	/* `hooks` has the functions and typedefs whose names start with bpf_ or btf_. */
	struct named_type *structs, *hooks;
	struct arena arena;
};

/* It takes over `btf`. */
void type_index_init(struct type_index *index, struct btf *btf);
void type_index_deinit(struct type_index *index);

/* NULL if there is none. */
const struct named_type *type_index_struct(const struct type_index *index, const char *name);
/* Returns its id, or 0. */
uint32_t type_index_hook(const struct type_index *index, const char *prefix, const char *name);
