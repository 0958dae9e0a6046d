/* The flags that put times on the lines. */
#include <strings.h>

#include "cli/strace/flags.h"

static const char units[] = "s|ms|us|ns";

static struct error *read_precision(const char *option, const char *text,
				    enum time_precision *precision)
{
	unsigned choice;

	TRY(parse_choice(option, text, units, &choice));
	*precision = TIME_S + choice;
	return NULL;
}

static struct error *show_intervals(struct options *options, const char *value)
{
	return read_precision("--relative-timestamps", value ?: "us", &options->strace.intervals);
}

static struct error *show_durations(struct options *options, const char *value)
{
	return read_precision("--syscall-times", value ?: "us", &options->strace.durations);
}

static struct error *show_more_time(struct options *options, const char *value UNUSED)
{
	struct strace_options *strace = &options->strace;

	strace->has_unix_time |= strace->timestamps == TIME_US;
	strace->timestamps = strace->timestamps ? TIME_US : TIME_S;
	return NULL;
}

static bool take_prefix(const char **text, const char *prefix)
{
	bool has_it = !strncasecmp(*text, prefix, strlen(prefix));

	*text += has_it ? strlen(prefix) : 0;
	return has_it;
}

static struct error *set_timestamps(struct options *options, const char *value)
{
	enum {
		CLOCK_OF_DAY,
		CLOCK_UNIX,
		CLOCK_NONE
	};
	AUTO_FREE char *list = format_string("%s", value ?: "");
	enum time_precision precision = TIME_S;
	unsigned clock = CLOCK_OF_DAY;
	const char *item;

	for (char *rest = list; (item = strtok_r(rest, ",", &rest));) {
		if (take_prefix(&item, "precision:") ||
		    (!take_prefix(&item, "format:") && strlen(item) <= strlen("ms")))
			TRY(read_precision("--timestamps", item, &precision));
		else
			TRY(parse_choice("--timestamps", item, "time|unix|none", &clock));
	}
	options->strace.timestamps = clock == CLOCK_NONE ? TIME_OFF : precision;
	options->strace.has_unix_time = clock == CLOCK_UNIX;
	return NULL;
}

static const struct option_spec specs[] = {
	{ 't', "", NULL, "the time of day; twice, in us; thrice, since 1970", show_more_time },
	{ 0, "timestamps", "[=FORMAT,UNIT]", "time, unix or none; in s, ms, us or ns",
	  set_timestamps },
	{ 0, "absolute-timestamps", "[=]", NULL, set_timestamps },
	{ 'r', "relative-timestamps", "[=UNIT]", "the time since the line before", show_intervals,
	  .choices = units },
	{ 'T', "syscall-times", "[=UNIT]", "how long each call took", show_durations,
	  .choices = units },
	{ 0 },
};

const struct option_group strace_time_flags = { "Times", specs };
