/* Probes on source lines, by number or by pattern. */
#include <fnmatch.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "probe/names.h"
#include "probe/statements.h"

/* A file's debug information could name a device or a FIFO. */
static char *read_regular_file(const char *directory, const char *path)
{
	AUTO_FREE char *whole =
		format_string("%s%s%s", directory ?: "", directory ? "/" : "", path);
	struct stat status;

	return !stat(whole, &status) && S_ISREG(status.st_mode) ? read_file("%s", whole) : NULL;
}

struct error *read_source(const struct image *image, const struct listing *listing,
			  struct buffer *lines)
{
	const char *sources = image->prober->sources, *path = listing->path;
	AUTO_FREE char *text =
		sources ? NULL : read_regular_file(*path == '/' ? NULL : listing->directory, path);

	for (const char *tail = path; !text && tail; tail = strchr(tail + 1, '/'))
		text = read_regular_file(sources ?: ".", tail);
	if (!text)
		return failure(
			"cannot find the source file %s; run calltap in its tree, or find the "
			"line's number with: calltap probe --source DIR -L ...",
			path);

	static const char byte_order_mark[] = "\xef\xbb\xbf";
	char *rest = arena_format(image->arena, "%s",
				  text + (strncmp(text, byte_order_mark, 3) ? 0 : 3));
	while (rest && *rest) {
		char *line = strsep(&rest, "\n");

		line[strcspn(line, "\r")] = '\0';
		BUFFER_PUSH(lines, line);
	}
	return NULL;
}

static void add_statement(struct search *search, const struct listing *listing,
			  struct statement *statement)
{
	const struct image *image = search->image;
	struct spot spot = { SPOT_INSIDE,
			     listing->function ?: dwarf_diename(&statement->owner.die) ?: "?",
			     statement->address,
			     statement->view,
			     symbol_at(image->symbols, statement->address),
			     true,
			     statement->owner };

	if (spot.symbol || !image->is_kernel)
		BUFFER_PUSH(&search->spots, spot);
}

static void tell_of_sharing(const struct search *search, const struct listing *listing,
			    const struct statement *statement)
{
	const struct spot *spot =
		(const struct spot *)(search->spots.bytes + search->spots.size) - 1;
	int other = line_sharing_address(statement);

	if (other && search->spots.size == sizeof(*spot))
		say("%s:%d shares its address with line %d: probing both at %s",
		    basename(listing->path), statement->line, other,
		    spot_address_text(search->image, spot));
}

static bool matches_pattern(const struct search *search, const struct buffer *source, size_t line)
{
	struct arena *arena = search->image->arena;
	char **lines = BUFFER_ELEMENTS(source, char *);

	return lines && line && line <= BUFFER_COUNT(source, char *) &&
	       !fnmatch(arena_format(arena, "%s*", without_spaces(arena, search->spec.pattern)),
			without_spaces(arena, lines[line - 1]), 0);
}

static struct error *add_listing(struct search *search, const struct listing *listing)
{
	const struct probe_spec *spec = &search->spec;
	AUTO_BUFFER struct buffer source = { 0 };

	if (spec->kind == ON_PATTERN)
		TRY(read_source(search->image, listing, &source));
	BUFFER_FOR_EACH (struct statement, statement, &listing->statements) {
		size_t line = statement->line;

		if (spec->kind == ON_LINES ? line != listing->origin + spec->number
					   : !matches_pattern(search, &source, line))
			continue;
		add_statement(search, listing, statement);
		tell_of_sharing(search, listing, statement);
	}
	return NULL;
}

static struct error *explain_no_line(const struct search *search, const struct listing *listing)
{
	const struct probe_spec *spec = &search->spec;
	struct arena *arena = search->image->arena;
	const char *before = "", *after = "";

	BUFFER_FOR_EACH (const struct statement, statement, &listing->statements) {
		int number = statement->line - listing->origin;

		if ((uint64_t)number < spec->number)
			before = arena_format(arena, "%d", number);
		else if (!*after)
			after = arena_format(arena, "%d", number);
	}

	const char *hint = arena_format(arena, "(list them: calltap probe %s-L %s)",
					image_option(search->image), spec->function ?: spec->file);
	if (spec->kind == ON_PATTERN)
		return failure("no line with code matches '%s' %s", spec->place, hint);
	return failure("no code begins at %s; the nearest %s %s%s%s %s", spec->place,
		       *before && *after ? "lines are" : "line is", before,
		       *before && *after ? " and " : "", after, hint);
}

struct error *find_lines(struct search *search)
{
	AUTO_LISTINGS struct buffer listings = { 0 };

	TRY(find_listings(search, &listings));
	search->spots.size = 0;
	BUFFER_FOR_EACH (const struct listing, listing, &listings)
		TRY(add_listing(search, listing));
	return search->spots.size
		       ? NULL
		       : explain_no_line(search, BUFFER_ELEMENTS(&listings, struct listing));
}
