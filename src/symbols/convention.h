/* Where C puts a function's arguments at its first instruction, and its result at its last. */
#pragma once

#include "symbols/c_type.h"
#include "symbols/storage.h"

/* The arguments so far. */
struct calling_convention {
	struct arena *arena;
	bool is_kernel;
	uint32_t registers, float_registers;
	uint64_t stack;
	/* One was of a type whose passing is unknown, and so is that of all that follow. */
	bool is_lost;
};

struct calling_convention convention_begin(struct c_type *result, bool is_kernel);
struct storage convention_next(struct calling_convention *convention, struct c_type *argument);
struct storage convention_result(struct c_type *result, bool is_kernel);
