/* Lists variables, and what a probe would fetch. */
#include <inttypes.h>

#include "probe/report.h"
#include "probe/sites.h"
#include "probe/variables.h"
#include "symbols/machine.h"

/* As `%di`, `%sp+8` or `u32[%di+4]`. */
static const char *term_text(struct arena *arena, const struct term *term, bool is_operand)
{
	static const char *const signs[] = { "+", "-", "*", "/", "&", "|", "<<", ">>" };

	if (register_of_term(term))
		return arena_format(arena, "%%%s", register_of_term(term));
	if (term->kind == TERM_CONSTANT)
		return arena_format(arena, term->value < 4096 ? "%" PRIu64 : "%#" PRIx64,
				    term->value);
	if (term->kind == TERM_LOAD)
		return arena_format(arena, "u%d[%s]", 8 * term->size,
				    term_text(arena, term->left, false));

	struct term right = *term->right;
	bool is_negative = term->operation == OP_ADD && right.kind == TERM_CONSTANT &&
			   (int64_t)right.value < 0;
	right.value = is_negative ? -right.value : right.value;
	return arena_format(
		arena, is_operand ? "(%s%s%s)" : "%s%s%s", term_text(arena, term->left, true),
		is_negative ? "-" : signs[term->operation], term_text(arena, &right, true));
}

static const char *joined(struct arena *arena, const char *list, const char *next)
{
	return *list ? arena_format(arena, "%s, %s", list, next) : next;
}

static const char *storage_text(struct arena *arena, struct storage storage)
{
	const char *text = "";

	for (const struct part *part = storage.parts; part < storage.parts + storage.count; part++)
		text = joined(arena, text,
			      part->kind == PART_ABSENT
				      ? arena_format(arena, "<%s>", part->reason)
				      : arena_format(arena,
						     part->kind == PART_MEMORY ? "at %s" : "%s",
						     term_text(arena, part->term, false)));
	return text;
}

/* In the spot's own function, the name is left out. */
static const char *range_text(const struct scene *scene, uint64_t start, uint64_t end)
{
	const struct elf_symbol *symbol = symbol_at(scene->image->symbols, start);
	uint64_t base = symbol ? symbol->address : 0;

	return arena_format(scene->image->arena, "%s%s%#" PRIx64 "-%#" PRIx64,
			    symbol && symbol != scene->spot.symbol ? symbol->name : "",
			    symbol ? "+" : "", start - base, end - base);
}

struct ranges {
	const char *text;
	/* Of the one that is not yet in `text`. */
	uint64_t start, end;
};

static void add_range(const struct scene *scene, struct ranges *ranges, uint64_t start,
		      uint64_t end)
{
	if (start == ranges->end) {
		ranges->end = end;
		return;
	}
	if (ranges->start < ranges->end)
		ranges->text = joined(scene->image->arena, ranges->text,
				      range_text(scene, ranges->start, ranges->end));
	ranges->start = start;
	ranges->end = end;
}

static bool has_value_at(struct scene *scene, struct variable *variable, uint64_t address)
{
	struct vantage here = scene->vantage;

	scene->vantage.address = address;
	scene->vantage.view = LAST_VIEW;
	scene->vantage.is_entry = false;

	struct storage storage =
		variable_storage(&scene->vantage, &variable->die, variable->type->size);
	scene->vantage = here;
	return !storage_is_all_absent(storage);
}

static const char *ranges_text(struct scene *scene, struct variable *variable)
{
	struct ranges ranges = { "" };
	Dwarf_Attribute location;
	Dwarf_Addr base, start, end;
	Dwarf_Op *ops;
	size_t count;
	bool is_list = dwarf_attr(&variable->die, DW_AT_location, &location) &&
		       dwarf_formblock(&location, &(Dwarf_Block){ 0 });

	for (ptrdiff_t next = 0;
	     (next = is_list ? dwarf_getlocations(&location, next, &base, &start, &end, &ops,
						  &count)
			     : dwarf_ranges(&variable->scope, next, &base, &start, &end)) > 0;)
		if (start < end && has_value_at(scene, variable, start))
			add_range(scene, &ranges, start, end);
	add_range(scene, &ranges, UINT64_MAX, UINT64_MAX);
	return *ranges.text ? ranges.text : "<nowhere>";
}

static void print_variable(const char *type, const char *name, const char *where)
{
	report_line("    %-28s %-16s %s", type, name, where);
}

static struct error *print_scene(const struct search *search, struct spot *spot)
{
	struct image *image = search->image;
	AUTO_SCENE struct scene scene;

	scene_init(&scene, image, spot);
	if (spot->covers_function ? !spot->has_dwarf : !scene.is_described)
		return lacks_debug_information(image, "a list of variables");
	report_line("%s at %s%s", spot->name, spot_address_text(image, spot),
		    copy_is_inlined(&spot->copy) ? " (inlined)" : "");
	if (spot_is_return(spot)) {
		if (scene.result && scene.result->kind != C_VOID)
			print_variable(scene.result->spelling, "$retval", "");
		return NULL;
	}
	BUFFER_FOR_EACH (struct variable, variable, &scene.variables)
		if (variable->name)
			print_variable(variable->type->spelling, variable->name,
				       spot->covers_function && variable->die.addr
					       ? ranges_text(&scene, variable)
					       : storage_text(image->arena, variable->storage));
	return NULL;
}

static struct error *print_scenes(struct prober *prober, const struct probe_target *target,
				  const char *spec, bool with_ranges)
{
	AUTO_SEARCH struct search search;
	struct error *error = NULL;
	bool has_printed = false;

	TRY(search_begin(&search, prober, target, spec, false));
	TRY(search_finish(&search));
	BUFFER_FOR_EACH (struct spot, spot, &search.spots) {
		error_destroy(error);
		spot->covers_function = with_ranges;
		error = print_scene(&search, spot);
		has_printed |= !error;
	}
	if (has_printed)
		error_destroy(error);
	return has_printed ? NULL : error;
}

struct error *report_variables(struct prober *prober, const struct probe_target *target,
			       const char *spec)
{
	return print_scenes(prober, target, spec, false);
}

struct error *report_ranges(struct prober *prober, const struct probe_target *target,
			    const char *spec)
{
	return print_scenes(prober, target, spec, true);
}

static const char *type_text(struct arena *arena, const struct type *type)
{
	if (type->kind == TYPE_POINTER)
		return type->is_place ? type_text(arena, type->inner) : "string";
	if (type->kind != TYPE_INTEGER)
		return arena_format(arena, "%" PRIu32 " bytes", type->size);
	if (type->meaning == MEANING_ADDRESS)
		return "pointer";
	return arena_format(arena, "%c%" PRIu32,
			    type->meaning == MEANING_FLOAT ? 'f'
			    : type->meaning == MEANING_HEX ? 'x'
			    : type->is_signed		   ? 's'
							   : 'u',
			    8 * type->size);
}

static void print_site(const struct image *image, const struct spot *spot, const struct site *site)
{
	struct arena *arena = image->arena;

	report_line("%s at %s%s%s", site->point.name.text,
		    spot->kind == SPOT_AFTER_RETURN ? "the return from " : "",
		    spot_address_text(image, spot),
		    site->kind == SITE_BREAKPOINT ? " (notrace: by a debug register)"
		    : image->is_kernel		  ? ""
				       : arena_format(arena, " (%s:%#" PRIx64 ")", site->target,
						      site->offset));
	for (uint32_t i = 0; i < site->point.parameters->count; i++) {
		const struct field *field = &site->point.parameters->fields[i];
		const char *text = "";

		for (uint32_t piece = 0; piece < site->fetches[i].count; piece++)
			text = joined(arena, text,
				      term_text(arena, site->fetches[i].pieces[piece].term, false));
		if (field->type->kind == TYPE_ABSENT)
			report_line("    %s: <%s>", field->name->text, field->type->name->text);
		else
			report_line("    %s: %s %s %s", field->name->text,
				    type_text(arena, field->type),
				    field->type->kind == TYPE_POINTER ? "at" : "=", text);
	}
}

struct error *report_sites(struct prober *prober, const struct probe_target *target,
			   const char *spec)
{
	AUTO_BUFFER struct buffer sites = { 0 };
	AUTO_SEARCH struct search search;

	TRY(search_begin(&search, prober, target, spec, false));
	TRY(search_finish(&search));
	TRY(make_sites(&search, &sites));

	const struct spot *spot = BUFFER_ELEMENTS(&search.spots, struct spot);
	BUFFER_FOR_EACH (const struct site, site, &sites)
		print_site(search.image, spot++, site);
	return NULL;
}
