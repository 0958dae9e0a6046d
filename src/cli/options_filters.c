/* Which of the events to keep. */
#include "base/memory.h"
#include "cli/option_groups.h"
#include "cli/values.h"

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

static const struct option_spec specs[] = {
	{ 0, "failure", NULL, "only calls that fail", SETS(live.filter.only_failures) },
	{ 0, "duration", "MS", "only calls that take at least this long", set_duration },
	{ 0, "path", "PATH", "only calls that name it or use an fd on it; repeatable", add_path },
	{ 0, "max-events", "N", "stop tracing after N events", set_max_events },
	{ 'D', "delay", "MS", "start tracing after this long", set_delay },
	{ 0 },
};

static void deinit(struct options *options)
{
	path_set_deinit(&options->live.filter.paths);
}

const struct option_group filter_options = { "Filters", specs, .deinit = deinit };
