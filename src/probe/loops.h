/* A function's loops, as its branches back show them. */
#pragma once

#include "probe/image.h"

struct loop {
	/* Where the branch leads, and where it is. */
	uint64_t first, last;
	/* It calls nothing, and holds no other loop: compilers unroll no others by themselves. */
	bool is_plain;
};

/* Keeps those of one function at a time. Zero it but for `image`. */
struct loops {
	const struct image *image;
	const struct elf_symbol *function;
	struct buffer each;
};

/* Returns the innermost loop that holds the address, or NULL. It lasts until the next call. */
const struct loop *loop_at(struct loops *loops, uint64_t address);
void loops_deinit(struct loops *loops);
#define AUTO_LOOPS __attribute__((cleanup(loops_deinit)))

static inline bool loop_holds(const struct loop *loop, uint64_t address)
{
	return address >= loop->first && address <= loop->last;
}
