#pragma once

#include "abi/abi.h"
#include "symbols/c_type.h"

/*
 * Returns the syscall descriptions' type for a program's struct, or NULL unless they have the very
 * same one, and it can be read without the call around it. `abi` may be NULL.
 */
const struct type *described_struct(struct abi *abi, struct c_type *type);
