/* Says where the optimizer has left no way to give each call, or turn, exactly one hit. */
#include "probe/loops.h"
#include "probe/statements.h"

static bool has_symbol_at(const struct image *image, const struct elf_symbol *last, Dwarf_Die *die)
{
	const struct elf_symbol *first =
		BUFFER_ELEMENTS(&image->symbols->symbols, struct elf_symbol);
	const char *name = die_string(die, DW_AT_linkage_name) ?: dwarf_diename(die) ?: "";

	for (size_t i = last - first + 1; i-- > 0 && first[i].address == last->address;)
		if (!strcmp(first[i].name, name))
			return true;
	return false;
}

/* A function that gcc has folded into another is like an alias of it, but has a definition. */
static const char *folded_function(const struct image *image, struct spot *entry)
{
	Dwarf_Die unit, origin = die_origin(&entry->copy.die);

	if (!entry->symbol || !dwarf_diecu(&entry->copy.die, &unit, NULL, NULL))
		return NULL;
	FOR_EACH_DIE (other, &unit)
		if (dwarf_tag(&other) == DW_TAG_subprogram &&
		    !dwarf_hasattr(&other, DW_AT_declaration) &&
		    die_origin(&other).addr != origin.addr &&
		    has_symbol_at(image, symbol_at(image->symbols, entry->symbol->address), &other))
			return dwarf_diename(&other);
	return NULL;
}

static bool may_be_unrolled(const struct image *image, struct spot *spot)
{
	AUTO_LOOPS struct loops loops = { image };

	if (!function_is_optimized_by_llvm(&spot->copy.outer))
		return false;

	const struct loop *loop = loop_at(&loops, spot->address);
	return (loop && loop->is_plain) || recurs_evenly(&spot->copy.outer, spot->address);
}

static bool tell_of_doubt(const struct search *search, struct spot *spot)
{
	const struct image *image = search->image;
	bool is_inlined = copy_is_inlined(&spot->copy);
	const char *twin = spot->has_dwarf && !is_inlined ? folded_function(image, spot) : NULL;

	if (twin)
		say("the compiler has made one function of '%s' and '%s', so the calls of both "
		    "show; to tell them apart, build with -fno-ipa-icf",
		    dwarf_diename(&spot->copy.die), twin);
	else if (spot->kind == SPOT_ENTRY && !is_inlined &&
		 is_jumped_to(image, spot->symbol, spot->address, spot->address))
		say("'%s' loops back to its first instruction, so a call may show more than once",
		    spot->name);
	else if (spot->has_dwarf && search->spec.kind != ON_OFFSET &&
		 (spot->kind == SPOT_INSIDE || (spot->kind == SPOT_ENTRY && is_inlined)) &&
		 may_be_unrolled(image, spot))
		say("%s may be in a loop that was unrolled with no mark on each turn, and then not "
		    "all turns show; to be sure, build with -fno-unroll-loops",
		    search->spec.place);
	else
		return false;
	return true;
}

void tell_of_doubts(const struct search *search)
{
	if (search->is_glob || search->image->is_kernel)
		return;
	BUFFER_FOR_EACH (struct spot, spot, &search->spots)
		if (tell_of_doubt(search, spot))
			return;
}
