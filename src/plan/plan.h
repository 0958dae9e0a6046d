/* Compiles types into capture plans. */
#pragma once

#include "abi/abi.h"
#include "base/buffer.h"
#include "type/site.h"

/* The ops of any number of plans. */
struct plans {
	struct buffer ops;
	struct limits limits;
	/* By their hashes, recent ops: most plans end the way some other does. */
	uint16_t recent[1 << 13];
};

void plans_init(struct plans *plans, const struct limits *limits);
void plans_deinit(struct plans *plans);

/* Gives the first op for each phase, or PLAN_END where there is nothing to capture. */
struct error *plans_add_syscall(struct plans *plans, const struct syscall *syscall,
				uint16_t first_ops[PHASE_COUNT]);
struct error *plans_add_site(struct plans *plans, const struct site *site, uint16_t *first_op);
