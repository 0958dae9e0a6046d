/* The chunks that hold structs of calltap's own, rather than text or a traced task's memory. */
#pragma once

#include <stdbool.h>

#include "wire/record.h"

/*
 * Puts a recorded chunk's integers in this machine's byte order, if `is_swapped` says that they
 * are not. Returns false if its contents are impossible.
 */
bool adopt_details(struct chunk *chunk, bool is_swapped);
