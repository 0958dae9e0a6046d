#include "symbols/die.h"

#include <stddef.h>

bool next_unit(Dwarf *dwarf, Dwarf_Die *skeleton, Dwarf_Die *unit)
{
	Dwarf_CU *next;
	uint8_t kind;

	/* A unit of an unknown version has no entry. */
	do {
		if (!dwarf ||
		    dwarf_get_units(dwarf, skeleton->cu, &next, NULL, &kind, skeleton, unit))
			return false;
		skeleton->cu = next;
	} while (!skeleton->addr);
	if (kind != DW_UT_skeleton || !unit->addr)
		*unit = *skeleton;
	return true;
}

uint64_t die_number(Dwarf_Die *die, unsigned attribute, uint64_t otherwise)
{
	Dwarf_Attribute found;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) ? otherwise
										      : number;
}

bool die_flag(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute found;
	bool is_set;

	return !dwarf_formflag(dwarf_attr_integrate(die, attribute, &found), &is_set) && is_set;
}

const char *die_string(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute found;

	return dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
}

bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target)
{
	Dwarf_Attribute found;

	return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &found), target);
}

Dwarf_Die die_origin(Dwarf_Die *die)
{
	enum {
		LONGEST_CHAIN = 16
	};
	Dwarf_Die origin = *die, next;

	for (int i = 0; i < LONGEST_CHAIN && dwarf_hasattr(&origin, DW_AT_abstract_origin) &&
			die_follow(&origin, DW_AT_abstract_origin, &next);
	     i++)
		origin = next;
	return origin;
}

bool die_is_container(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_class_type ||
	       tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

static int language_of(Dwarf_Die *die)
{
	Dwarf_Die unit;

	return dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
}

bool die_is_in_c(Dwarf_Die *die)
{
	/* Newer than bookworm's dwarf.h. */
	enum {
		CXX_17 = 0x2a,
		C_17 = 0x2c
	};
	int language = language_of(die);

	return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
	       language == DW_LANG_C11 || language == DW_LANG_C_plus_plus ||
	       language == DW_LANG_C_plus_plus_03 || language == DW_LANG_C_plus_plus_11 ||
	       language == DW_LANG_C_plus_plus_14 || (language >= CXX_17 && language <= C_17);
}

bool die_is_in_go(Dwarf_Die *die)
{
	return language_of(die) == DW_LANG_Go;
}
