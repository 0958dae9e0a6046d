/* calltap strace */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/strace/flags.h"

struct error *refuse(const char *flag, const char *instead)
{
	return usage_error("calltap does not support %s; %s", flag, instead);
}

REFUSAL(refuse_tips, "--tips", "leave it out")
REFUSAL(refuse_contexts, "--secontext", "leave it out")

static const struct option_spec other_specs[] = {
	{ 'd', "debug", NULL, "show the logs of libbpf and the verifier", SETS(live.is_verbose) },
	{ 'h', "help", NULL, "list the flags", ask_for_help },
	{ 'V', "version", NULL, "print the version", ask_for_version },
	{ 0, "secontext", "[=]", NULL, refuse_contexts },
	{ 0, "tips", "[=]", NULL, refuse_tips },
	{ 0 },
};

static const struct option_group other_flags = { "Other", other_specs };

const struct option_group *const strace_groups[] = {
	&strace_target_flags,
	&strace_filter_flags,
	&strace_output_flags,
	&strace_time_flags,
	&strace_summary_flags,
	&other_flags,
	NULL,
};

static void print_strace_help(void)
{
	fputs("Usage: calltap strace [FLAGS] COMMAND...\n"
	      "       calltap strace [FLAGS] -p PID\n\n"
	      "A SET is all, none or a list with commas. With ! in front it is all the rest.\n",
	      stdout);
	print_option_groups(strace_groups);
}

int strace_main(int argc, char **argv)
{
	static const struct dialect dialect = {
		"calltap strace",
		strace_groups,
		print_strace_help,
		/* Scripts look for the version whose output this is. */
		"strace -- version 7.2 (calltap " CALLTAP_VERSION ")",
	};

	speaker = argv[0];
	return trace_in_dialect(&dialect, argc, argv);
}
