/* Which of the events to keep. */
#include <fnmatch.h>

#include "base/memory.h"
#include "cli/recordings.h"
#include "cli/values.h"
#include "tracepoint/tracepoints.h"

static struct error *set_duration(struct options *options, const char *value)
{
	return parse_duration("--duration", value, &options->live.filter.least_duration);
}

static struct error *set_max_events(struct options *options, const char *value)
{
	return parse_count("--max-events", value, 1, INT64_MAX, &options->live.filter.max_events);
}

static struct error *set_delay(struct options *options, const char *value)
{
	return parse_duration("-D", value, &options->live.delay_ns);
}

static struct error *add_path(struct options *options, const char *value)
{
	if (!*value)
		return usage_error("--path needs the name of a file, and got an empty one");
	free(path_set_add(&options->live.filter.paths, value));
	return NULL;
}

/* Filters that are given one after the other must all hold. */
static struct error *add_condition(struct options *options, const char *value)
{
	const struct condition **condition = &options->live.filter.condition, *earlier = *condition;

	TRY(condition_parse(value, &options->memory, condition));
	if (!earlier)
		return NULL;

	AUTO_FREE char *both = format_string("(%s) && (%s)", earlier->text, value);
	return condition_parse(arena_copy(&options->memory, both, strlen(both) + 1),
			       &options->memory, condition);
}

static struct error *set_switch_on(struct options *options, const char *value)
{
	options->live.filter.switch_on = value;
	return NULL;
}

static struct error *set_switch_off(struct options *options, const char *value)
{
	options->live.filter.switch_off = value;
	return NULL;
}

static const struct option_spec specs[] = {
	{ 0, "failure", NULL, "only calls that fail", SETS(live.filter.only_failures) },
	{ 0, "duration", "MS", "only calls that take at least this long", set_duration },
	{ 0, "path", "PATH", "only calls that name it or use an fd on it; repeatable", add_path },
	{ 0, "filter", "EXPR", "only events for which it holds: 'fd == 3 && count > 4096'",
	  add_condition },
	{ 0, "switch-on", "EVENT", "show nothing until this event", set_switch_on },
	{ 0, "switch-off", "EVENT", "show nothing after this event", set_switch_off },
	{ 0, "show-on-off-events", NULL, "show those two events themselves",
	  SETS(live.filter.shows_switches) },
	{ 0, "max-events", "N", "stop tracing after N events", set_max_events },
	{ 'D', "delay", "MS", "start tracing after this long", set_delay },
	{ 0 },
};

static void deinit(struct options *options)
{
	path_set_deinit(&options->live.filter.paths);
}

static struct error *check_condition(const struct live_config *live)
{
	AUTO_BUFFER struct buffer parameters = { 0 };

	TRY(abi_set_wait(live->abis));
	for (int id = 0; id < ABI_COUNT; id++) {
		const struct abi *abi = live->abis->abis[id];

		for (int slot = 0; abi && slot < SYSCALL_SLOTS; slot++)
			if (abi->syscalls[slot] && selection_has(&live->selection, id, slot))
				buffer_append(&parameters, &abi->syscalls[slot]->parameters,
					      sizeof(void *));
	}
	for (size_t i = 0; i < BUFFER_COUNT(&live->sites, struct site); i++)
		buffer_append(&parameters,
			      &BUFFER_ELEMENTS(&live->sites, struct site)[i].point.parameters,
			      sizeof(void *));
	return condition_check(live->filter.condition, &parameters,
			       !selection_is_empty(&live->selection));
}

static bool matches_other_than_tracepoint(const struct buffer *sites, const char *glob)
{
	BUFFER_FOR_EACH (const struct site, site, sites)
		if (site->point.kind != POINT_TRACEPOINT &&
		    !fnmatch(glob, site->point.name.text, 0))
			return true;
	return false;
}

static struct error *trace_switching_point(struct options *options, const char *glob)
{
	struct buffer *sites = &options->live.sites;

	if (options->replay)
		return replay_want_points(options->replay, glob);
	/* A glob may match more tracepoints than -e has named. */
	if (matches_other_than_tracepoint(sites, glob))
		return NULL;
	if (!strncmp(glob, "probe:", strlen("probe:")))
		return usage_error(
			"the switch '%s' is none of the probes; add it with --probe, or name "
			"it as the trace does, with any C++ scopes",
			glob);
	if (!is_fault_name(glob))
		return tracepoints_add(glob, &options->memory, sites);
	faults_add(!strcmp(glob, "majfault"), sites);
	return NULL;
}

/* A switch's event is traced, though -e may not name it. */
static struct error *trace_switch(struct options *options, const char *glob)
{
	struct selection *selection = &options->live.selection, unused = { 0 };

	if (!glob)
		return NULL;
	if (!*glob || strpbrk(glob, "%, \t") || *glob == '!' || !strcmp(glob, "all"))
		return usage_error(
			"a switch is one event's name, or a glob such as 'open*', not '%s'", glob);
	if (strchr(glob, ':') || is_fault_name(glob))
		return trace_switching_point(options, glob);
	return selection_add(selection->has_list ? selection : &unused, options->live.abis, glob);
}

static void note_named_events(struct options *options)
{
	struct event_filter *filter = &options->live.filter;
	size_t count = BUFFER_COUNT(&options->live.sites, struct site);
	bool *is_named = arena_allocate(&options->memory, count);

	for (size_t i = 0; i < count; i++)
		is_named[i] = !options->replay || options->replay->wants_point[i];
	filter->named_calls = options->live.selection;
	filter->is_named_point = is_named;
	filter->named_point_count = count;
}

struct error *settle_filters(struct options *options)
{
	struct event_filter *filter = &options->live.filter;

	filter->limits = options->live.limits;
	if (filter->condition)
		TRY(check_condition(&options->live));
	note_named_events(options);
	TRY(trace_switch(options, filter->switch_on));
	return trace_switch(options, filter->switch_off);
}

const struct option_group filter_options = { "Filters", specs, .deinit = deinit };
