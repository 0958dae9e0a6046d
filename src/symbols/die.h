/* Conveniences over libdw's entries. Attributes are also taken from an entry's origin. */
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>

#define FOR_EACH_DIE(child, parent)                                                        \
	for (Dwarf_Die child, *more_##child = dwarf_child(parent, &child) ? NULL : &child; \
	     more_##child; more_##child = dwarf_siblingof(&child, &child) ? NULL : &child)

/* For split DWARF, `unit` is the entry in the .dwo file. */
#define FOR_EACH_UNIT(unit, dwarf) \
	for (Dwarf_Die unit = { 0 }, at_##unit = { 0 }; next_unit(dwarf, &at_##unit, &unit);)

bool next_unit(Dwarf *dwarf, Dwarf_Die *skeleton, Dwarf_Die *unit);

uint64_t die_number(Dwarf_Die *die, unsigned attribute, uint64_t otherwise);
bool die_flag(Dwarf_Die *die, unsigned attribute);
/* Returns NULL if it has none. */
const char *die_string(Dwarf_Die *die, unsigned attribute);
bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);
/* The entry that a copy of a function or variable was made from, or else the entry itself. */
Dwarf_Die die_origin(Dwarf_Die *die);
/* A namespace or a class, in which functions and variables may be declared. */
bool die_is_container(Dwarf_Die *die);
/* Whether the entry's source is in C or C++, whose calls follow the machine's convention. */
bool die_is_in_c(Dwarf_Die *die);
bool die_is_in_go(Dwarf_Die *die);
