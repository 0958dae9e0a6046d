/* Generates the code that reads a probe's arguments for its filter. */
#pragma once

#include "base/error.h"
#include "program/code.h"
#include "type/site.h"

enum {
	/* A BPF function has five parameters, and the first two are `ctx` and `err`. */
	MOST_FETCHED = 3
};

/*
 * Emits `long fetch(void *ctx, __u64 values[count])` for `site_count` sites, of which the first
 * is number `first_index`. It returns 0, or a negative errno if some value is not to be had.
 */
struct error *emit_fetcher(struct code *code, const struct site *sites, uint32_t first_index,
			   uint32_t site_count, uint32_t count);
