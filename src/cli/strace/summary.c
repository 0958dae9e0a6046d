/* The flags for the table of calls. */
#include "cli/strace/flags.h"

static struct error *place_summary(struct options *options, unsigned place)
{
	if (options->summary.place && options->summary.place != place)
		return usage_error(
			"-c/--summary-only and -C/--summary are mutually exclusive; leave one out");
	options->summary.place = place;
	return NULL;
}

static struct error *want_only_summary(struct options *options, const char *value UNUSED)
{
	return place_summary(options, SUMMARY_ONLY);
}

static struct error *want_lines_too(struct options *options, const char *value UNUSED)
{
	return place_summary(options, SUMMARY_AFTER_LINES);
}

static struct error *set_order(struct options *options, const char *value)
{
	return strace_table_set_order(&options->summary.strace, value);
}

static struct error *set_columns(struct options *options, const char *value)
{
	return strace_table_set_columns(&options->summary.strace, value);
}

REFUSAL(refuse_overhead, "-O/--summary-syscall-overhead",
	"leave it out: calls are timed in the kernel")

static const struct option_spec specs[] = {
	{ 'c', "summary-only", NULL, "no lines, only each call's time, count and errors",
	  want_only_summary },
	{ 'C', "summary", NULL, "the lines, and then that table", want_lines_too },
	{ 'w', "summary-wall-clock", NULL, "count the time that passes, not CPU time",
	  SETS(summary.strace.has_wall_time) },
	{ 'S', "summary-sort-by", "COLUMN", "time, calls, errors, name, nothing, ...", set_order },
	{ 'U', "summary-columns", "LIST", "time-percent, total-time, min-time, max-time, ...",
	  set_columns },
	{ 'O', "summary-syscall-overhead", "", NULL, refuse_overhead },
	{ 0 },
};

static struct error *settle(struct options *options)
{
	const struct summary_options *summary = &options->summary;

	if (!summary->place && (summary->strace.has_wall_time || *summary->strace.columns))
		return usage_error(
			"-w and -U must be given with -c/--summary-only or -C/--summary");
	if (summary->place && options->strace.has_task_files)
		return usage_error("-c or -C and -ff/--output-separately are mutually exclusive; "
				   "leave one out");
	if (summary->place == SUMMARY_ONLY) {
		options->strace.hidden_signals = UINT64_MAX;
		options->strace.quiet |= QUIET_EXIT | QUIET_THREAD_EXECVE;
	}
	return NULL;
}

const struct option_group strace_summary_flags = { "Summary", specs, NULL, settle };
