#include "tracepoint/tracepoints.h"

#include <fnmatch.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "tracepoint/tracefs.h"

static const struct term context = { TERM_CONTEXT };
static const struct piece record_address = { &context, sizeof(uint64_t) };
static const struct fetch record_fetch = { &record_address, 1, .is_kernel_memory = true };

static const struct type *parameters_for(const struct type *record, struct arena *arena)
{
	struct type place = { TYPE_POINTER, sizeof(uint64_t), .is_place = true,
			      .is_big_endian = BYTE_ORDER == BIG_ENDIAN, .inner = record };
	struct field parameter = { .type = ARENA_KEEP(arena, place) };
	struct type parameters = { TYPE_STRUCT, .count = 1,
				   .fields = ARENA_KEEP(arena, parameter) };

	return ARENA_KEEP(arena, parameters);
}

static bool is_among(const struct buffer *sites, const char *name)
{
	for (size_t i = 0; i < BUFFER_COUNT(sites, struct site); i++)
		if (!strcmp(BUFFER_ELEMENTS(sites, struct site)[i].point.name.text, name))
			return true;
	return false;
}

static struct error *add_site(int events, const char *name, struct arena *arena,
			      struct buffer *sites)
{
	struct site site = { { POINT_TRACEPOINT, { name, strlen(name) } },
			     SITE_TRACEPOINT,
			     .fetches = &record_fetch };
	AUTO_FREE char *format = NULL;
	const struct type *record;

	TRY(tracefs_read(events, name, "format", &format));
	TRY(parse_tracepoint(name, format, arena, &record, &site.offset));
	site.point.parameters = parameters_for(record, arena);
	BUFFER_PUSH(sites, site);
	return NULL;
}

static struct error *explain_no_match(int events, const char *glob, struct arena *arena)
{
	AUTO_BUFFER struct buffer names = { 0 };
	struct suggestion suggestion = { .typed = glob };

	if (!strncmp(glob, "probe:", strlen("probe:")))
		return usage_error(
			"'%s' is no tracepoint; a probe is traced by giving --probe alone", glob);
	tracefs_list(events, "*", arena, &names);
	for (size_t i = 0; i < BUFFER_COUNT(&names, char *); i++)
		suggestion_consider(&suggestion, BUFFER_ELEMENTS(&names, char *)[i]);
	if (suggestion.best)
		return usage_error("unknown tracepoint '%s'; did you mean '%s'? (list them: "
				   "calltap list '*:*')",
				   glob, suggestion.best);
	return usage_error("no tracepoint matches '%s' (list them: calltap list '*:*')", glob);
}

const char *tracepoint_called(const char *name, struct arena *arena)
{
	AUTO_FREE char *glob = format_string("*:%s", name);
	AUTO_BUFFER struct buffer names = { 0 };
	AUTO_CLOSE int events = -1;
	struct error *error = tracefs_open(&events);

	if (!error)
		tracefs_list(events, glob, arena, &names);
	error_destroy(error);
	return names.size ? *BUFFER_ELEMENTS(&names, char *) : NULL;
}

static struct error *find_names(const char *glob, struct arena *arena, int *events,
				struct buffer *names)
{
	TRY(tracefs_open(events));
	tracefs_list(*events, glob, arena, names);
	return names->size ? NULL : explain_no_match(*events, glob, arena);
}

struct error *tracepoints_add(const char *glob, struct arena *arena, struct buffer *sites)
{
	AUTO_BUFFER struct buffer names = { 0 };
	AUTO_CLOSE int events = -1;

	TRY(find_names(glob, arena, &events, &names));
	for (size_t i = 0; i < BUFFER_COUNT(&names, char *); i++) {
		const char *name = BUFFER_ELEMENTS(&names, char *)[i];

		if (!is_among(sites, name))
			TRY(add_site(events, name, arena, sites));
	}
	return NULL;
}

struct error *tracepoints_check(const char *glob, struct arena *arena)
{
	AUTO_BUFFER struct buffer names = { 0 };
	AUTO_CLOSE int events = -1;

	return find_names(glob, arena, &events, &names);
}

void tracepoints_remove(const char *glob, struct buffer *sites)
{
	struct site *all = BUFFER_ELEMENTS(sites, struct site);
	size_t kept = 0;

	for (size_t i = 0; i < BUFFER_COUNT(sites, struct site); i++)
		if (all[i].kind != SITE_TRACEPOINT || fnmatch(glob, all[i].point.name.text, 0))
			all[kept++] = all[i];
	sites->size = kept * sizeof(*all);
}
