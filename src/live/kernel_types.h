/*
 * The part of the kernel's BTF that a BPF object refers to. libbpf searches all of the target's
 * types for each struct that it relocates, which with the whole kernel's is a fifth of start-up.
 */
#pragma once

#include <stdbool.h>

#include "live/type_index.h"

/* Writes the kernel's structs that `object` also has, without what they point to. */
bool write_needed_types(const struct type_index *kernel, const struct btf *object, int fd);
