/*
 * What a recording's events are decoded by: the machine, the syscalls, the points and their types.
 * Each code_*() function both writes and reads its object, so the two cannot disagree. When it
 * writes, it leaves the object as it is.
 */
#pragma once

#include "base/arena.h"
#include "event/event.h"
#include "event/trace_info.h"
#include "record/bytes.h"
#include "record/check.h"

struct opening {
	struct trace_info info;
	uint32_t string_limit;
	/* Of enum detail. */
	uint32_t details;
	/* The traced machine's, as a value for TZ. */
	char time_zone[64];
	/* In the order of their sites. */
	const struct point *points;
	uint32_t point_count;
};

/* The entries of a BLOCK_DEFINITIONS. Each goes on with the id of an ABI or of a cgroup. */
enum definition_kind {
	DEFINITION_ABI,
	/* Then the slot. */
	DEFINITION_SYSCALL,
	DEFINITION_CGROUP,
};

/* A zeroed schema knows nothing. Set `out` to write, or `in` to read. */
struct schema {
	struct buffer *out;
	struct cursor *in;
	/* Holds all that was read. */
	struct arena arena;
	size_t arena_size;
	/* What can be referred to by number: when writing by its address, and when reading by id.
	 */
	struct node *by_address;
	struct buffer by_id;
	struct cgroup *cgroups;
	/* While reading: how many nodes are open, and what the innermost one's children add up to.
	 */
	unsigned depth;
	struct extent children;
};

void schema_deinit(struct schema *schema);

void code_opening(struct schema *schema, struct opening *opening);
/* All but its layout and its syscalls. */
void code_abi(struct schema *schema, struct abi *abi);
void code_syscall(struct schema *schema, const struct syscall **syscall);
/* `path` is what to write, and is empty if it is not known. */
void code_cgroup(struct schema *schema, uint64_t id, const char *path);
/* Returns NULL until the cgroup has been coded. */
const char *schema_cgroup_path(const struct schema *schema, uint64_t id);
