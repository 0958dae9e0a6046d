/* The copies of functions that DWARF lists: those with a frame of their own, and inlined ones. */
#pragma once

#include "symbols/binary.h"
#include "symbols/die.h"

struct function_copy {
	Dwarf_Die die;
	/* The function in whose code it is. For one that is not inlined, the same. */
	Dwarf_Die outer;
	uint64_t entry;
	/* It goes on with a call that began elsewhere: gcc has split the function. */
	bool is_continuation;
};

static inline bool copy_is_inlined(const struct function_copy *copy)
{
	return copy->die.addr != copy->outer.addr;
}

struct function_search {
	const struct binary *binary;
	bool (*accepts)(struct function_copy *copy, void *context);
	void *context;
	bool skips_inlined;
	/* An array of struct function_copy. */
	struct buffer *found;
};

void functions_in_unit(const struct function_search *search, Dwarf_Die *unit);
/* `name` may be NULL. If given, it saves looking through a kernel's units that never mention it. */
void functions_in_binary(const struct function_search *search, const char *name);
/* Finds the function, not an inlined one, whose code has that address. */
bool function_at(const struct binary *binary, uint64_t address, struct function_copy *copy);
/* Appends, as struct function_copy, the inlined copies at an address, from the outermost in. */
void inlined_at(Dwarf_Die *outer, uint64_t address, struct buffer *copies);

bool function_is_optimized(Dwarf_Die *outer);
/* Whether its line table has a statement just where each of the source's begins. */
bool function_marks_statements(Dwarf_Die *outer);
/* Or by a gcc that has not recorded its options. LLVM marks neither repeats nor dropped results. */
bool function_is_optimized_by_llvm(Dwarf_Die *outer);
/* The path of the source file that declares it, or "". */
const char *die_source_file(Dwarf_Die *die);
