/* The chunks that hold structs of calltap's own, rather than text or a traced task's memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "wire/record.h"

static inline bool holds_details(uint64_t kind)
{
	return kind == CHUNK_SOCKET_KIND || kind == CHUNK_FILE_DETAILS;
}

/*
 * Puts a recorded chunk's integers in this machine's byte order, if `is_swapped` says that they
 * are not. Returns false if its contents are impossible.
 */
bool adopt_details(struct chunk *chunk, bool is_swapped);
