/* Where the trace goes, and how it looks. */
#include "base/memory.h"
#include "cli/option_groups.h"
#include "cli/values.h"

enum {
	USUAL_STRING_LIMIT = 32
};

static const char formats[] = "text|json|strace|chrome";
static const char colour_choices[] = "auto|always|never";

static struct error *set_output(struct options *options, const char *value)
{
	options->output = value;
	return NULL;
}

static struct error *set_format(struct options *options, const char *value)
{
	return parse_choice("--format", value, formats, &options->format_kind);
}

static struct error *set_string_limit(struct options *options, const char *value)
{
	return parse_size("--string-limit", value, 1, 0, LARGEST_STRING_LIMIT,
			  &options->string_limit);
}

static struct error *set_colour(struct options *options, const char *value)
{
	return parse_choice("--color", value, colour_choices, &options->colour);
}

struct error *show_more_of_fds(struct options *options, const char *value UNUSED)
{
	struct strace_options *strace = &options->strace;

	strace->details |= strace->shows_paths ? DETAILS_OF_FILES : 0;
	strace->shows_paths = true;
	return NULL;
}

static const struct option_spec specs[] = {
	{ 'o', "output", "FILE", "write there, not to standard error; - is standard output",
	  set_output },
	{ 0, "format", "FORMAT", "text, json, strace or chrome", set_format, .choices = formats },
	{ 'T', "time", NULL, "times on the monotonic clock, not since the first event",
	  SETS(format.has_absolute_times) },
	{ 0, "string-limit", "N", "bytes shown of each data buffer (32)", set_string_limit },
	{ 'y', "show-fds", NULL, "name every fd and pid; twice, add socket endpoints and devices",
	  show_more_of_fds },
	{ 0, "show-zeros", NULL, "also show arguments and fields that are zero",
	  SETS(format.shows_zeros) },
	{ 0, "show-cpu", NULL, "show each event's CPU", SETS(format.shows_cpu) },
	{ 0, "no-comm", NULL, "show thread ids without names", SETS(format.hides_comm) },
	{ 0, "color", "WHEN", "auto, always or never", set_colour, .choices = colour_choices },
	{ 0 },
};

static void set_defaults(struct options *options)
{
	options->string_limit = USUAL_STRING_LIMIT;
	strace_options_init(&options->strace, USUAL_STRING_LIMIT);
}

static struct error *settle(struct options *options)
{
	if (options->format_kind == FORMAT_STRACE && options->format.shows_cpu)
		return usage_error("--format strace has no place for --show-cpu; use text or json");
	if (options->format.has_absolute_times) {
		options->strace.timestamps = TIME_US;
		options->strace.has_monotonic_time = true;
	}
	options->format.limits = limits_for((uint32_t)options->string_limit);
	strace_options_set_limit(&options->strace, (uint32_t)options->string_limit);
	if (options->strace.shows_paths)
		options->format.limits.details =
			options->strace.limits.details | DETAIL_RESULT_PIDS;
	options->live.limits = options->format_kind == FORMAT_STRACE ? options->strace.limits
								     : options->format.limits;
	if (!path_set_is_empty(&options->live.filter.paths))
		options->live.limits.details |= DETAIL_LISTED_FDS;
	return NULL;
}

const struct option_group output_options = { "Output", specs, set_defaults, settle };
