/* Lists functions and source lines. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/memory.h"
#include "probe/marker.h"
#include "probe/names.h"
#include "probe/report.h"
#include "probe/statements.h"

void report_line(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *line = format_string_v(format, arguments);
	va_end(arguments);
	for (unsigned char *c = (unsigned char *)line; *c; c++) {
		bool is_wide_control = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0;

		if (is_wide_control)
			*c++ = '?';
		if (is_wide_control || (iscntrl(*c) && *c != '\t'))
			*c = '?';
	}
	puts(line);
}

struct catalog {
	struct arena *arena;
	struct name_pattern pattern;
	/* An array of char *. */
	struct buffer names;
};

static void add_name(struct catalog *catalog, const char *name)
{
	if (name && name_matches(&catalog->pattern, name)) {
		name = source_name(catalog->arena, name);
		BUFFER_PUSH(&catalog->names, name);
	}
}

static bool add_inlined(struct function_copy *copy, void *catalog)
{
	if (copy_is_inlined(copy))
		add_name(catalog,
			 die_string(&copy->die, DW_AT_linkage_name) ?: dwarf_diename(&copy->die));
	return false;
}

static void add_markers(struct catalog *catalog, const struct binary *binary)
{
	AUTO_BUFFER struct buffer markers = { 0 };

	read_markers(binary, &markers);
	BUFFER_FOR_EACH (const struct marker, marker, &markers) {
		const char *name =
			arena_format(catalog->arena, "%%sdt_%s:%s", marker->provider, marker->name);

		if (!fnmatch(catalog->pattern.text, name, 0))
			BUFFER_PUSH(&catalog->names, name);
	}
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

struct error *report_functions(struct prober *prober, const struct probe_target *target,
			       const char *glob)
{
	struct catalog catalog = { &prober->arena, name_pattern_for(&prober->arena, glob ?: "*") };
	const char *file = target->binary ?: prober->vmlinux, *last = NULL;
	struct image *image;

	TRY(file ? image_of_file(prober, file, &image) : image_of_running_kernel(prober, &image));
	FOR_EACH_SYMBOL (symbol, image->symbols)
		if (symbol->kind != SYMBOL_DATA && !is_fragment_name(symbol->name) &&
		    (!target->module || !strcmp(symbol->module ?: "", target->module)) &&
		    !(image->is_kernel && kernel_refusal(image, symbol->address)))
			add_name(&catalog, symbol->name);
	if (!image->is_kernel) {
		functions_in_binary(
			&(struct function_search){ image->binary, add_inlined, &catalog }, NULL);
		add_markers(&catalog, image->binary);
	}

	BUFFER_SORT(&catalog.names, char *, compare_names);
	BUFFER_FOR_EACH (const char *const, name, &catalog.names) {
		if (!last || strcmp(last, *name) != 0)
			report_line("%s", *name);
		last = *name;
	}
	buffer_deinit(&catalog.names);
	return last ? NULL
		    : failure("no function in %s matches '%s'; try a wider glob, in quotes",
			      target->module ?: image->name, catalog.pattern.text);
}

/* Without its source, a function still has its lines' numbers. */
static void print_listing(const struct search *search, const struct listing *listing)
{
	const struct statement *next = BUFFER_ELEMENTS(&listing->statements, struct statement);
	const struct statement *end = next + BUFFER_COUNT(&listing->statements, struct statement);
	AUTO_BUFFER struct buffer source = { 0 };
	struct error *error = read_source(search->image, listing, &source);
	const char *const *lines = BUFFER_ELEMENTS(&source, const char *);
	uint64_t count = BUFFER_COUNT(&source, char *);
	uint64_t first = MAX(listing->origin + search->spec.number, 1);
	uint64_t last = listing->function ? (uint64_t)end[-1].line : count;

	if (listing->function && last < count && *lines[last] == '}' && *lines[last - 1] != '}')
		last++;
	last = MIN(MAX(last, (uint64_t)end[-1].line), listing->origin + search->spec.last_line);
	if (error)
		error_report(error);
	report_line("<%s%s%s:%d>", listing->function ?: "", listing->function ? "@" : "",
		    listing->path, listing->origin);
	for (uint64_t line = first; line <= last; line++) {
		while (next < end && (uint64_t)next->line < line)
			next++;
		if (line > count && next < end)
			line = next->line;
		if (next < end && (uint64_t)next->line == line && line <= last)
			report_line("%7d  %s", next->line - listing->origin,
				    line <= count ? lines[line - 1] : "");
		else if (line <= count)
			report_line("%*s%s", *lines[line - 1] ? 9 : 0, "", lines[line - 1]);
	}
}

struct error *report_lines(struct prober *prober, const struct probe_target *target,
			   const char *spec)
{
	AUTO_LISTINGS struct buffer listings = { 0 };
	AUTO_SEARCH struct search search;

	TRY(search_begin(&search, prober, target, spec, true));
	if (search.spec.kind == ON_MARKER)
		return usage_error(
			"-L takes FUNC[:FIRST[-LAST]] or FILE[:FIRST[-LAST]], not a marker");
	TRY(find_listings(&search, &listings));
	BUFFER_FOR_EACH (const struct listing, listing, &listings)
		print_listing(&search, listing);
	return NULL;
}
