/* Finds functions by name, in DWARF and among the symbols. */

#include "base/suggest.h"
#include "probe/names.h"
#include "probe/spot.h"

struct finder {
	struct search *search;
	struct image *image;
	struct name_pattern pattern;
};

static const char *linkage_name(Dwarf_Die *die)
{
	return die_string(die, DW_AT_linkage_name) ?: die_string(die, DW_AT_MIPS_linkage_name);
}

/* gcc gives no linkage name to what is static, so its scopes are found from its declaration. */
static const char *qualified_name(struct arena *arena, Dwarf_Die *function)
{
	Dwarf_Die declaration = die_origin(function), *scopes = NULL;
	const char *name = dwarf_diename(function);

	die_follow(&declaration, DW_AT_specification, &declaration);
	for (int i = 1, count = dwarf_getscopes_die(&declaration, &scopes); i < count; i++)
		if (die_is_container(&scopes[i]) && dwarf_diename(&scopes[i]))
			name = arena_format(arena, "%s::%s", dwarf_diename(&scopes[i]), name);
	free(scopes);
	return name;
}

static bool is_in_file(const struct finder *finder, Dwarf_Die *function)
{
	const char *file = finder->search->spec.file;

	return !file || path_matches(file, die_source_file(function));
}

static bool accepts(struct function_copy *copy, void *context)
{
	const struct finder *finder = context;
	const struct name_pattern *pattern = &finder->pattern;
	const char *name = dwarf_diename(&copy->die);

	if (!name || (pattern->identifier && !strstr(name, pattern->identifier)))
		return false;

	const char *linkage = linkage_name(&copy->die);
	if (!linkage && strchr(pattern->text, ':'))
		name = qualified_name(finder->image->arena, &copy->die);
	return (name_matches(pattern, name) || (linkage && name_matches(pattern, linkage))) &&
	       is_in_file(finder, &copy->die);
}

/* An event is called by the name that was typed, rather than by an alias of it. */
static const char *event_name(const struct finder *finder, const char *mangled, const char *plain)
{
	struct arena *arena = finder->image->arena;

	if (mangled && !strncmp(mangled, "_Z", 2))
		return source_name(arena, mangled);
	return finder->pattern.is_glob ? source_name(arena, plain) : finder->search->spec.function;
}

static struct spot entry_of_copy(const struct finder *finder, struct function_copy *copy)
{
	const struct elf_symbol *symbol = symbol_at(finder->image->symbols, copy->entry);
	const char *mangled = linkage_name(&copy->die);

	if (!mangled && symbol && !copy_is_inlined(copy))
		mangled = symbol->name;
	return (struct spot){ SPOT_ENTRY,  event_name(finder, mangled, dwarf_diename(&copy->die)),
			      copy->entry, die_number(&copy->die, DW_AT_GNU_entry_view, 0),
			      symbol,	   true,
			      *copy };
}

static void find_in_dwarf(struct finder *finder)
{
	AUTO_BUFFER struct buffer copies = { 0 };
	const struct image *image = finder->image;

	functions_in_binary(
		&(struct function_search){ image->binary, accepts, finder, .found = &copies },
		image->is_kernel ? finder->pattern.identifier : NULL);
	BUFFER_FOR_EACH (struct function_copy, copy, &copies) {
		struct spot spot = entry_of_copy(finder, copy);

		if (spot.symbol || !image->is_kernel)
			BUFFER_PUSH(&finder->search->spots, spot);
	}
}

static int compare_spots(const void *left, const void *right)
{
	const struct spot *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return (int)copy_is_inlined(&a->copy) - (int)copy_is_inlined(&b->copy)
		       ?: (a->view > b->view) - (a->view < b->view);
}

static int compare_entry(const void *address, const void *element)
{
	const struct spot *spot = element;

	if (*(const uint64_t *)address != spot->address)
		return *(const uint64_t *)address < spot->address ? -1 : 1;
	return -(int)copy_is_inlined(&spot->copy);
}

/* `known` is how many spots, sorted, came from DWARF. */
static void add_symbol(struct finder *finder, const struct elf_symbol *symbol, const char *name,
		       size_t known)
{
	struct buffer *spots = &finder->search->spots;
	struct spot spot = { SPOT_ENTRY, event_name(finder, name, name), symbol->address,
			     .symbol = symbol };

	if (known && bsearch(&spot.address, spots->bytes, known, sizeof(spot), compare_entry))
		return;
	spot.has_dwarf = image_dwarf(finder->image) &&
			 function_at(finder->image->binary, spot.address, &spot.copy) &&
			 spot.copy.entry == spot.address;
	if (!finder->search->spec.file || (spot.has_dwarf && is_in_file(finder, &spot.copy.die)))
		BUFFER_PUSH(spots, spot);
}

static struct error *add_ifunc(struct finder *finder, const struct elf_symbol *resolver,
			       size_t known)
{
	AUTO_BUFFER struct buffer addresses = { 0 };
	const struct image *image = finder->image;

	find_implementations(image, resolver, &addresses);
	BUFFER_FOR_EACH (const uint64_t, address, &addresses) {
		const struct elf_symbol *symbol = symbol_at(image->symbols, *address);

		if (!symbol || symbol->address != *address)
			symbol = ARENA_NEW(image->arena, struct elf_symbol, resolver->name,
					   .address = *address);
		add_symbol(finder, symbol, resolver->name, known);
	}
	if (addresses.size || finder->pattern.is_glob)
		return NULL;
	return failure("cannot probe '%s': it is an IFUNC, and what it picks is not to be found in "
		       "'%s'; probe the implementation by its own name",
		       resolver->name, image->name);
}

static bool is_candidate(const struct search *search, const struct elf_symbol *symbol)
{
	return symbol->kind != SYMBOL_DATA && (!search->module || search->image->binary ||
					       !strcmp(symbol->module ?: "", search->module));
}

/* An IFUNC's resolver may have a symbol, and an entry in DWARF, under the same name. */
static bool is_resolver(const struct image *image, const struct spot *spot)
{
	const struct elf_symbol *first =
		BUFFER_ELEMENTS(&image->symbols->symbols, struct elf_symbol);
	const struct elf_symbol *last = symbol_at(image->symbols, spot->address);

	for (size_t i = last && !image->is_kernel ? last - first + 1 : 0;
	     i-- > 0 && first[i].address == spot->address;)
		if (first[i].kind == SYMBOL_IFUNC)
			return true;
	return false;
}

/* Aliases lead to the same function. Without privilege, all the kernel's are at 0. */
static void remove_repeats(struct search *search)
{
	struct spot *spots = BUFFER_ELEMENTS(&search->spots, struct spot);
	size_t kept = 0;

	BUFFER_SORT(&search->spots, struct spot, compare_spots);
	BUFFER_FOR_EACH (const struct spot, spot, &search->spots)
		if ((!kept || !spot->address || copy_is_inlined(&spot->copy) ||
		     spots[kept - 1].address != spot->address) &&
		    !is_resolver(search->image, spot))
			spots[kept++] = *spot;
	search->spots.size = kept * sizeof(*spots);
}

struct error *find_entries(struct search *search)
{
	struct image *image = search->image;
	struct finder finder = { search, image,
				 name_pattern_for(image->arena, search->spec.function) };

	search->is_glob = finder.pattern.is_glob;
	if (image_dwarf(image))
		find_in_dwarf(&finder);
	else if (search->spec.file)
		return lacks_debug_information(image, "a source file's name");
	BUFFER_SORT(&search->spots, struct spot, compare_spots);

	size_t known = BUFFER_COUNT(&search->spots, struct spot);
	FOR_EACH_SYMBOL (symbol, image->symbols) {
		if (!is_candidate(search, symbol) || !name_matches(&finder.pattern, symbol->name))
			continue;
		if (symbol->kind == SYMBOL_IFUNC)
			TRY(add_ifunc(&finder, symbol, known));
		else if (!is_fragment_name(symbol->name) ||
			 !strcmp(symbol->name, finder.pattern.text))
			add_symbol(&finder, symbol, symbol->name, known);
	}
	remove_repeats(search);
	return NULL;
}

static bool consider_inlined(struct function_copy *copy, void *suggestion)
{
	suggestion_consider(suggestion, dwarf_diename(&copy->die) ?: "");
	return false;
}

struct error *explain_unknown_function(const struct search *search)
{
	const struct image *image = search->image;
	const struct probe_spec *spec = &search->spec;
	struct suggestion nearest = { .typed = spec->function };

	FOR_EACH_SYMBOL (symbol, image->symbols)
		if (is_candidate(search, symbol))
			suggestion_consider(&nearest, source_name(image->arena, symbol->name));
	if (!image->is_kernel)
		functions_in_binary(
			&(struct function_search){ image->binary, consider_inlined, &nearest },
			NULL);

	const char *hint = "";
	if (nearest.best && strcmp(nearest.best, spec->function) != 0)
		hint = arena_format(image->arena, "; did you mean '%s'?", nearest.best);
	else if (!spec->file && !image_dwarf(image))
		hint = image->binary ? "; without debug information, inlined and stripped ones are "
				       "not known"
				     : "; for a program's, put -x BINARY first";
	return failure("no function '%s' in %s%s (list them: calltap probe %s-F)", spec->function,
		       spec->file ?: search->module ?: image->name, hint, image_option(image));
}
