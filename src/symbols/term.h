/* Builds terms, working out at once what is constant. A null term is unknown, and spreads. */
#pragma once

#include "base/arena.h"
#include "type/site.h"

const struct term *term_constant(struct arena *arena, uint64_t value);
const struct term *term_load(struct arena *arena, const struct term *address, uint64_t size,
			     bool is_kernel_memory);
const struct term *term_binary(struct arena *arena, enum opcode operation, const struct term *left,
			       const struct term *right);
/* The same, with a constant on the right. */
const struct term *term_apply(struct arena *arena, enum opcode operation, const struct term *left,
			      uint64_t right);
/* Makes a 64-bit number of the low `bits` bits. */
const struct term *term_extend(struct arena *arena, const struct term *term, uint64_t bits,
			       bool is_signed);
