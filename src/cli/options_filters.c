/* Which of the events to keep. */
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

static const struct option_spec specs[] = {
	{ 0, "failure", NULL, "only calls that fail", SETS(live.filter.only_failures) },
	{ 0, "duration", "MS", "only calls that take at least this long", set_duration },
	{ 0, "max-events", "N", "stop tracing after N events", set_max_events },
	{ 'D', "delay", "MS", "start tracing after this long", set_delay },
	{ 0 },
};

const struct option_group filter_options = { "Filters", specs };
