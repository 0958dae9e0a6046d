/* Where an object's bytes are at one place in the code. */
#pragma once

#include "base/buffer.h"
#include "symbols/term.h"

#define OPTIMIZED_OUT "optimized out"
#define UNAVAILABLE "unavailable"

struct part {
	enum part_kind {
		PART_ABSENT, /* for `reason` */
		PART_VALUE,  /* the low bytes of `term` */
		PART_MEMORY, /* at the address `term` */
	} kind;
	bool is_kernel_memory;
	uint64_t size;
	const struct term *term;
	const char *reason;
};

/* At least one part, in the order of memory. */
struct storage {
	const struct part *parts;
	size_t count;
};

/* A part whose term is unknown becomes absent. */
struct storage storage_of_parts(struct arena *arena, const struct part *parts, size_t count);
struct storage storage_absent(struct arena *arena, const char *reason, uint64_t size);
struct storage storage_value(struct arena *arena, const struct term *value, uint64_t size);
struct storage storage_memory(struct arena *arena, const struct term *address, uint64_t size,
			      bool is_kernel_memory);

static inline bool storage_is_memory(struct storage storage)
{
	return storage.count == 1 && storage.parts->kind == PART_MEMORY;
}

/* An object that is all in memory reaches as far as is asked. */
struct storage storage_slice(struct arena *arena, struct storage whole, uint64_t offset,
			     uint64_t size);
/* Why some of it has no value, or NULL if all of it has. */
const char *storage_lack(struct storage storage);
bool storage_is_all_absent(struct storage storage);
/* Up to 8 bytes as an unsigned number, or NULL. */
const struct term *storage_number(struct arena *arena, struct storage storage);
/* Appends its bytes as struct piece, with zeros for those that are absent. */
void storage_pieces(struct arena *arena, struct storage storage, struct buffer *pieces);
