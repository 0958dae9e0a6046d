/* Runs DWARF's stack machine on terms in place of numbers. */
#pragma once

#include "symbols/location.h"

struct dwarf_expression {
	/* NULL for an expression from the rules of a frame. */
	Dwarf_Attribute *attribute;
	Dwarf_Op *ops;
	size_t count;
};

struct storage expression_storage(const struct vantage *vantage,
				  const struct dwarf_expression *expression, uint64_t size);
/* For a DW_AT_const_value, or the like. */
struct storage constant_storage(struct arena *arena, Dwarf_Attribute *attribute, uint64_t size);
