/* calltap probe */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/option_groups.h"
#include "cli/values.h"
#include "probe/report.h"

static struct error *ask(struct options *options, probe_report *report, const char *subject)
{
	if (options->probes.report)
		return usage_error(
			"give only one of -F, -L, -V and -D (see: calltap probe --help)");
	options->probes.report = report;
	options->probes.subject = subject;
	return NULL;
}

static struct error *ask_for_functions(struct options *options, const char *value)
{
	return ask(options, report_functions, value);
}

static struct error *ask_for_lines(struct options *options, const char *value)
{
	return ask(options, report_lines, value);
}

static struct error *ask_for_variables(struct options *options, const char *value)
{
	return ask(options, report_variables, value);
}

static struct error *ask_for_sites(struct options *options, const char *value)
{
	return ask(options, report_sites, value);
}

static struct error *set_module(struct options *options, const char *value)
{
	*(strstr(value, ".ko") ? &options->probes.target.binary : &options->probes.target.module) =
		value;
	return NULL;
}

static struct error *set_process(struct options *options, const char *value)
{
	uint64_t pid;

	TRY(parse_count("-p", value, 1, INT32_MAX, &pid));
	options->probes.prober.process = (pid_t)pid;
	return NULL;
}

static struct error *set_sources(struct options *options, const char *value)
{
	options->probes.prober.sources = value;
	return NULL;
}

static const struct option_spec question_specs[] = {
	{ 'F', "funcs", NULL, "the functions and markers, or those that match a glob",
	  ask_for_functions },
	{ 'L', "line", "PLACE", "the lines that can be probed: FUNC or FILE, [:FIRST[-LAST]]",
	  ask_for_lines },
	{ 'V', "vars", "SPEC", "the variables there, and where they are", ask_for_variables },
	{ 0, "range", NULL, "with -V: all the function's, and where each has a value",
	  SETS(probes.wants_ranges) },
	{ 'D', "definition", "SPEC", "the addresses that it would probe, and what it would fetch",
	  ask_for_sites },
	{ 'h', "help", NULL, "list the options", ask_for_help },
	{ 0 },
};

static const struct option_spec place_specs[] = {
	{ 'x', "exec", "BINARY", "a program or library, rather than the kernel",
	  set_probed_binary },
	{ 'k', "vmlinux", "FILE", "a kernel with its debug information", set_vmlinux },
	{ 'm', "module", "NAME", "a loaded module, or a module's file", set_module },
	{ 'p', "pid", "PID", "look for the binary in this process's container", set_process },
	{ 's', "source", "DIR", "where the source files are", set_sources },
	{ 0 },
};

const struct option_group *const probe_groups[] = {
	&(const struct option_group){ "Questions", question_specs },
	&(const struct option_group){ "Where", place_specs },
	NULL,
};

static void print_probe_help(void)
{
	puts("Usage: calltap probe [-x BINARY] -F [GLOB] | -L PLACE | -V SPEC [--range] | -D SPEC\n"
	     "\n"
	     "SPEC: [NAME=]FUNC[@FILE][:LINE|+OFFSET|%return|;PATTERN] [ARG...]\n"
	     "      FILE:LINE [ARG...]\n"
	     "      %sdt_PROVIDER:NAME [ARG...]\n"
	     "ARG:  [NAME=]EXPR[:TYPE][@user], where EXPR is a->b.c[2], *p, %REG, @SYMBOL,\n"
	     "      $params, $vars or $retval");
	print_option_groups(probe_groups);
	puts("\nTo trace: sudo calltap -x ./app --probe 'handle *req n' -- ./app");
}

static struct error *answer(struct probe_options *probes, char **operands)
{
	if (!probes->report)
		return usage_error(
			"give -F, -L, -V or -D; to trace a probe, use: calltap --probe SPEC "
			"(see: calltap probe --help)");
	if (probes->report == report_functions && operands)
		probes->subject = *operands++;
	if (operands && *operands)
		return usage_error("'%s' is one word too many; put a spec in quotes", *operands);
	if (probes->wants_ranges && probes->report != report_variables)
		return usage_error("--range goes with -V (see: calltap probe --help)");
	probes->prober.is_only_asking = true;
	return (probes->wants_ranges ? report_ranges : probes->report)(
		&probes->prober, &probes->target, probes->subject);
}

/* Options end at the first other word, so the glob of `-F GLOB -x BINARY` goes last. */
static void move_glob_last(int argc, char **argv)
{
	for (int i = 1; i + 2 < argc; i++) {
		char *glob = argv[i + 1];

		if ((!strcmp(argv[i], "-F") || !strcmp(argv[i], "--funcs")) && *glob != '-') {
			memmove(argv + i + 1, argv + i + 2, (argc - i - 2) * sizeof(*argv));
			argv[argc - 1] = glob;
			return;
		}
	}
}

static struct error *run(int argc, char **argv)
{
	static const struct dialect dialect = { "calltap probe", probe_groups };
	__attribute__((cleanup(options_deinit))) struct options options;

	move_glob_last(argc, argv);
	TRY(options_read(&options, &dialect, NULL, argc, argv));
	if (options.action != ACTION_HELP)
		return answer(&options.probes, options.command);
	print_probe_help();
	return NULL;
}

int probe_main(int argc, char **argv)
{
	struct error *error = run(argc, argv);

	return error ? error_report(error) : 0;
}
