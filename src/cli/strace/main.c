/* calltap strace */
#include <stdio.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/option_groups.h"
#include "cli/values.h"

static struct error *set_output(struct options *options, const char *value)
{
	options->output = value;
	return NULL;
}

static struct error *set_string_limit(struct options *options, const char *value)
{
	return parse_count("-s", value, 0, 8 << 20, &options->string_limit);
}

static struct error *stop_abbreviating(struct options *options, const char *value UNUSED)
{
	options->strace.abbreviated = (struct selection){ .has_list = true };
	return NULL;
}

static struct error *set_constants(struct options *options, const char *value)
{
	return parse_choice("-X", value, "abbrev|raw|verbose", &options->strace.constants);
}

static const struct option_spec specs[] = {
	{ 'f', "follow-forks", NULL, "follow children", SETS(live.targets.inherits) },
	{ 'o', "output", "FILE", "write there", set_output },
	{ 's', "string-limit", "N", "bytes shown of each buffer (32)", set_string_limit },
	{ 'v', "no-abbrev", NULL, "print structs whole", stop_abbreviating },
	{ 'X', "const-print-style", "STYLE", "abbrev, raw or verbose", set_constants },
	{ 'y', "", NULL, "show the paths of fds", show_more_of_fds },
	{ 'Y', "", NULL, "show the names of pids", SETS(strace.shows_comms) },
	{ 'N', "arg-names", NULL, "name the arguments", SETS(strace.shows_argument_names) },
	{ 0 },
};

static void set_defaults(struct options *options)
{
	options->format_kind = FORMAT_STRACE;
	options->live.targets.inherits = false;
}

static struct error *settle(struct options *options)
{
	return options->command ? NULL : failure("must have PROG [ARGS] or -p PID");
}

static const struct option_group flags = { "Flags", specs, set_defaults, settle };
static const struct option_group *const groups[] = { &flags, NULL };

static void print_strace_help(void)
{
	print_option_groups(groups);
}

int strace_main(int argc, char **argv)
{
	static const struct dialect dialect = { "calltap strace", groups, print_strace_help };

	return trace_in_dialect(&dialect, argc, argv);
}
