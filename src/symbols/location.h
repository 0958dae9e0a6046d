/* DWARF's location descriptions into storage. */
#pragma once

#include "symbols/binary.h"
#include "symbols/storage.h"

/* The place in the code from which variables are looked at. */
struct vantage {
	struct arena *arena;
	const struct binary *binary;
	uint64_t address;
	/* gcc numbers the statements that share an address, and says where values are at each. */
	uint64_t view;
	/* The function that has the stack frame. */
	Dwarf_Die *function;
	/* No instruction of that function has run yet. */
	bool is_entry;
	bool is_kernel;
	/* Says where an address in the file is in memory, or gives NULL. */
	const struct term *(*locate)(const struct vantage *vantage, uint64_t address);
};

struct storage variable_storage(const struct vantage *vantage, Dwarf_Die *variable, uint64_t size);

/* Whether it has one register for all of its scope, which says nothing outside that. */
bool variable_has_one_place(Dwarf_Die *variable);
/* Whether it has one place for all of its scope, in the part of the frame that a prologue fills. */
bool variable_is_in_own_frame(Dwarf_Die *variable, Dwarf_Die *function);

/* Returns whether the function's frame is gone, or not yet there, at that address. */
bool is_frameless_at(const struct binary *binary, uint64_t address);
