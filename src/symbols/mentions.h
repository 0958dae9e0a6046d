/*
 * Which units may mention a name. Parsing all of a kernel's DWARF takes seconds, and looking
 * through its bytes for the offset of the name's string takes a small part of that.
 */
#pragma once

#include "symbols/die.h"

struct mentions {
	/* NULL if any unit may. */
	const char *name;
	const uint8_t *entries;
	size_t size;
	/* Of the strings that are the name or end in it. */
	uint32_t offsets[8];
	size_t count;
};

/* `name` may be NULL. */
void mentions_init(struct mentions *mentions, Dwarf *dwarf, const char *name);
bool unit_may_mention(const struct mentions *mentions, Dwarf_Die *unit);
