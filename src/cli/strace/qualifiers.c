/* -e, and the flags that choose which calls to show and in what detail. */
#include <unistd.h>

#include "cli/strace/flags.h"

static struct error *set_traced(struct options *options, const char *value)
{
	return read_call_set(value, options->live.abis, &options->live.selection);
}

static struct error *set_abbreviated(struct options *options, const char *value)
{
	return read_call_set(value, options->live.abis, &options->strace.abbreviated);
}

static struct error *stop_abbreviating(struct options *options, const char *value UNUSED)
{
	return set_abbreviated(options, "none");
}

static struct error *set_followed(struct options *options, const char *value)
{
	return read_call_set(value, options->live.abis, &options->strace.followed);
}

static struct error *set_raw(struct options *options, const char *value)
{
	return read_call_set(value, options->live.abis, &options->strace.raw);
}

static struct error *set_signals(struct options *options, const char *value)
{
	uint64_t shown;

	TRY(read_signal_set(value, options->live.abis, &shown));
	options->strace.hidden_signals = ~shown;
	return NULL;
}

static struct error *set_statuses(struct options *options, const char *value)
{
	static const struct set_word words[] = {
		{ "successful", OUTCOME_SUCCESSFUL }, { "failed", OUTCOME_FAILED },
		{ "unfinished", OUTCOME_UNFINISHED }, { "unavailable", OUTCOME_UNAVAILABLE },
		{ "detached", OUTCOME_DETACHED },     { 0 },
	};
	uint64_t shown;

	TRY(read_word_set(value, "status", words, &shown));
	options->live.filter.hidden_outcomes = OUTCOME_ANY & ~shown;
	return NULL;
}

static struct error *show_successes(struct options *options, const char *value UNUSED)
{
	return set_statuses(options, "successful");
}

static struct error *show_failures(struct options *options, const char *value UNUSED)
{
	return set_statuses(options, "failed");
}

static struct error *set_dumped_reads(struct options *options, const char *value)
{
	return read_fd_set(value, &options->strace.dumped_reads);
}

static struct error *set_dumped_writes(struct options *options, const char *value)
{
	return read_fd_set(value, &options->strace.dumped_writes);
}

static struct error *set_traced_fds(struct options *options, const char *value)
{
	return read_fd_set(value, &options->live.filter.paths.fds);
}

static struct error *add_path(struct options *options, const char *value)
{
	if (!*value)
		return usage_error("-P needs the name of a file, and got an empty one");

	AUTO_FREE char *resolved = path_set_add(&options->live.filter.paths, value);
	if (!resolved || access(value, F_OK))
		return NULL;
	buffer_printf(&options->flags.resolutions, "Requested path \"%s\" resolved into \"%s\"",
		      value, resolved);
	buffer_append_char(&options->flags.resolutions, '\0');
	return NULL;
}

REFUSAL(refuse_injection, "inject=", "it only watches calls, so use strace itself for that")
REFUSAL(refuse_faults, "fault=", "it only watches calls, so use strace itself for that")
REFUSAL(refuse_kvm, "kvm=", "leave it out")
REFUSAL(refuse_namespaces, "namespace=", "leave it out")

/* Each with its other names, and a space on either side of each. */
static const struct {
	const char *names;
	struct error *(*apply)(struct options *options, const char *value);
} qualifiers[] = {
	{ " trace t ", set_traced },
	{ " trace-fds trace-fd fds fd ", set_traced_fds },
	{ " abbrev a ", set_abbreviated },
	{ " verbose v ", set_followed },
	{ " raw x ", set_raw },
	{ " signal signals s ", set_signals },
	{ " status ", set_statuses },
	{ " read reads r ", set_dumped_reads },
	{ " write writes w ", set_dumped_writes },
	{ " quiet silent silence q ", set_quiet },
	{ " decode-fds decode-fd ", set_decoded_fds },
	{ " decode-pids decode-pid ", set_decoded_pids },
	{ " inject ", refuse_injection },
	{ " fault ", refuse_faults },
	{ " kvm ", refuse_kvm },
	{ " namespace ", refuse_namespaces },
};

static struct error *qualify(struct options *options, const char *value)
{
	size_t length = strspn(value, "abcdefghijklmnopqrstuvwxyz-");
	AUTO_FREE char *name = format_string(" %.*s ", (int)length, value);

	if (value[length] != '=')
		return set_traced(options, value);
	for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
		if (strstr(qualifiers[i].names, name))
			return qualifiers[i].apply(options, value + length + 1);
	return usage_error("unknown qualifier '%.*s=' (see: calltap strace --help)", (int)length,
			   value);
}

static const struct option_spec specs[] = {
	{ 'e', "", "[NAME=]SET", "as --NAME=SET, or with no name as --trace=SET", qualify },
	{ 0, "trace", "SET", "the calls: openat,%file,/regex,?maybe or '!futex'", set_traced },
	{ 0, "signal", "SET", "the signals to show", set_signals },
	{ 0, "status", "SET", "successful, failed, unfinished, unavailable or detached",
	  set_statuses },
	{ 'z', "successful-only", NULL, "only calls that succeed", show_successes },
	{ 'Z', "failed-only", NULL, "only calls that fail", show_failures },
	{ 'P', "trace-path", "PATH", "only calls that name it or use an fd on it", add_path },
	{ 0, "trace-fds", "SET", "only calls that use these fds", set_traced_fds },
	{ 0, "abbrev", "SET", "the calls whose large structs are shortened (all)",
	  set_abbreviated },
	{ 'v', "no-abbrev", NULL, "shorten none", stop_abbreviating },
	{ 0, "verbose", "SET", "the calls whose structs are shown (all)", set_followed },
	{ 0, "raw", "SET", "the calls that are shown as bare registers", set_raw },
	{ 0, "read", "SET", "dump what is read from these fds", set_dumped_reads },
	{ 0, "write", "SET", "dump what is written to these fds", set_dumped_writes },
	{ 0, "signals", "", NULL, set_signals },
	{ 0, "failing-only", NULL, NULL, show_failures },
	{ 0, "inject", "", NULL, refuse_injection },
	{ 0, "fault", "", NULL, refuse_faults },
	{ 0, "kvm", "", NULL, refuse_kvm },
	{ 0, "namespace", "", NULL, refuse_namespaces },
	{ 0 },
};

static struct error *settle(struct options *options)
{
	struct live_config *live = &options->live;
	const struct buffer *messages = &options->flags.resolutions;

	for (size_t at = 0; at < messages->size && !(options->strace.quiet & QUIET_PATH_RESOLUTION);
	     at += strlen(messages->bytes + at) + 1)
		say("%s", messages->bytes + at);
	if (!live->selection.has_list)
		TRY(set_traced(options, "all"));
	/* They are no calls, and strace's readers do not expect them. */
	for (int abi = 0; abi < ABI_COUNT; abi++) {
		live->selection.is_selected[abi][RING_OPERATION_SLOT] = false;
		live->selection.is_selected[abi][RING_COMPLETION_SLOT] = false;
	}
	/* This much the kernel can do by itself. */
	if (live->filter.hidden_outcomes == (OUTCOME_ANY & ~OUTCOME_FAILED)) {
		live->filter.hidden_outcomes = 0;
		live->filter.only_failures = true;
	}
	return NULL;
}

static void deinit(struct options *options)
{
	buffer_deinit(&options->flags.resolutions);
	buffer_deinit(&options->strace.dumped_reads.listed);
	buffer_deinit(&options->strace.dumped_writes.listed);
}

const struct option_group strace_filter_flags = { "Calls and signals", specs, NULL, settle,
						  deinit };
