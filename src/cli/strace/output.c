/* The flags that say where the trace goes, and what its lines hold. */
#include "cli/strace/flags.h"

enum {
	LAST_COLUMN = 4096
};

static const char hex_choices[] = "none|non-ascii-chars|non-ascii|all";
static const char constant_styles[] = "abbrev|raw|verbose";
static const char colour_choices[] = "auto|always|never";
static const char frame_details[] = "symbol|source";

static struct error *set_output(struct options *options, const char *value)
{
	/* To strace, this is a file like any other. */
	options->output = strcmp(value, "-") != 0 ? value : "./-";
	return NULL;
}

static struct error *set_column(struct options *options, const char *value)
{
	uint64_t column;

	TRY(parse_count("-a", value, 0, LAST_COLUMN, &column));
	options->strace.result_column = (uint32_t)column;
	return NULL;
}

static struct error *set_string_limit(struct options *options, const char *value)
{
	TRY(parse_count("-s", value, 0, INT32_MAX, &options->string_limit));
	/* A huge number is the usual way to ask for everything, and a cut always shows. */
	if (options->string_limit > LARGEST_STRING_LIMIT)
		options->string_limit = LARGEST_STRING_LIMIT;
	return NULL;
}

static struct error *use_more_hex(struct options *options, const char *value UNUSED)
{
	enum hex_strings *hex = &options->strace.hex_strings;

	*hex = *hex < HEX_NON_ASCII_STRINGS ? HEX_NON_ASCII_STRINGS : HEX_ALWAYS;
	return NULL;
}

static struct error *set_hex(struct options *options, const char *value)
{
	return parse_choice("--strings-in-hex", value ?: "all", hex_choices,
			    &options->strace.hex_strings);
}

static struct error *set_constants(struct options *options, const char *value)
{
	return parse_choice("-X", value, constant_styles, &options->strace.constants);
}

static struct error *set_colour(struct options *options, const char *value)
{
	return parse_choice("--color", value ?: "auto", colour_choices, &options->colour);
}

struct error *set_quiet(struct options *options, const char *value)
{
	static const struct set_word words[] = {
		{ "attach", QUIET_ATTACH },
		{ "exit", QUIET_EXIT },
		{ "exits", QUIET_EXIT },
		{ "path-resolution", QUIET_PATH_RESOLUTION },
		{ "personality", QUIET_PERSONALITY },
		{ "thread-execve", QUIET_THREAD_EXECVE },
		{ "superseded", QUIET_THREAD_EXECVE },
		{ 0 },
	};
	static const char *const levels[] = { "attach,personality", "attach,personality,exit",
					      "all" };
	unsigned *level = &options->flags.quiet_level;

	options->flags.has_quiet = true;
	if (!value)
		value = levels[*level < COUNT_OF(levels) - 1 ? (*level)++ : *level];
	return read_word_set(value, "quiet", words, &options->strace.quiet);
}

struct error *set_decoded_fds(struct options *options, const char *value)
{
	static const struct set_word words[] = {
		{ "path", DETAILS_OF_PATHS },
		{ "socket", DETAIL_SOCKET },
		{ "dev", DETAIL_DEVICE },
		{ "eventfd", DETAIL_EVENTFD },
		{ "pidfd", DETAIL_PIDFD },
		{ "signalfd", DETAIL_SIGNALFD },
		{ 0 },
	};
	struct strace_options *strace = &options->strace;
	uint64_t wanted;

	if (!value)
		return show_more_of_fds(options, NULL);
	TRY(read_word_set(value, "decode-fds", words, &wanted));
	strace->shows_paths = wanted & DETAILS_OF_PATHS;
	strace->details = (strace->details & ~DETAILS_OF_FILES) | (wanted & DETAILS_OF_FILES);
	return NULL;
}

struct error *set_decoded_pids(struct options *options, const char *value)
{
	enum {
		COMM = 1 << 0,
		NAMESPACE = 1 << 1
	};
	static const struct set_word words[] = { { "comm", COMM }, { "pidns", NAMESPACE }, { 0 } };
	uint64_t wanted;

	TRY(read_word_set(value, "decode-pids", words, &wanted));
	options->strace.shows_comms = wanted & COMM;
	return wanted & NAMESPACE ? refuse("decode-pids=pidns", "use decode-pids=comm") : NULL;
}

static struct error *translate_pids(struct options *options, const char *value UNUSED)
{
	return set_decoded_pids(options, "pidns");
}

static struct error *show_instructions(struct options *options, const char *value UNUSED)
{
	options->strace.details |= DETAIL_INSTRUCTION;
	return NULL;
}

static struct error *show_stacks(struct options *options, const char *value)
{
	unsigned has_sources = options->strace.shows_stacks;

	if (value)
		TRY(parse_choice("--stack-trace", value, frame_details, &has_sources));
	options->strace.shows_stacks = true;
	options->strace.shows_sources = has_sources;
	return NULL;
}

static struct error *limit_frames(struct options *options, const char *value)
{
	return set_most_frames(options, "--stack-trace-frame-limit", value);
}

static const struct option_spec specs[] = {
	{ 'o', "output", "FILE", "write there, or with '|COMMAND' to that command", set_output },
	{ 'A', "output-append-mode", NULL, "add to the file", SETS(appends) },
	{ 0, "output-separately", NULL, "write each task's lines to FILE.PID",
	  SETS(strace.has_task_files) },
	{ 'a', "columns", "COLUMN", "where results start (40)", set_column },
	{ 's', "string-limit", "N", "bytes shown of each buffer (32)", set_string_limit },
	{ 'x', "", NULL, "strings that are not ASCII in hex; twice, all", use_more_hex },
	{ 0, "strings-in-hex", "[=WHICH]", "none, non-ascii-chars, non-ascii or all", set_hex,
	  .choices = hex_choices },
	{ 'X', "const-print-style", "STYLE", "constants as abbrev, raw or verbose", set_constants,
	  .choices = constant_styles },
	{ 'y', "decode-fds", "[=SET]", "fds' paths; twice, also their endpoints and devices",
	  set_decoded_fds },
	{ 'Y', "", NULL, "the names of pids", SETS(strace.shows_comms) },
	{ 0, "decode-pids", "SET", "comm is as -Y", set_decoded_pids },
	{ 'i', "instruction-pointer", NULL, "where each call was made", show_instructions },
	{ 'k', "stack-trace", "[=source]", "each call's stack; twice, with source lines",
	  show_stacks, .choices = frame_details },
	{ 0, "stack-trace-frame-limit", "N", "show at most this many frames (256)", limit_frames },
	{ 0, "stack-traces", "[=]", NULL, show_stacks },
	{ 'n', "syscall-number", NULL, "each call's number", SETS(strace.shows_numbers) },
	{ 'N', "arg-names", NULL, "each argument's name", SETS(strace.shows_argument_names) },
	{ 0, "always-show-pid", NULL, "start every line with its pid",
	  SETS(flags.always_shows_pid) },
	{ 'q', "quiet", "[=SET]", "no word of attaching; twice, nor of exits; thrice, of nothing",
	  set_quiet },
	{ 0, "color", "[=WHEN]", "auto, always or never", set_colour, .choices = colour_choices },
	{ 0, "silent", "[=]", NULL, set_quiet },
	{ 0, "silence", "[=]", NULL, set_quiet },
	{ 0, "pidns-translation", NULL, NULL, translate_pids },
	{ 0 },
};

static void set_defaults(struct options *options)
{
	options->format_kind = FORMAT_STRACE;
	options->strace.quiet = 0;
}

static enum pid_prefix choose_prefix(const struct options *options)
{
	if (options->flags.always_shows_pid)
		return PID_ALWAYS;
	if (options->strace.has_task_files)
		return PID_NEVER;
	if (options->output &&
	    (options->live.targets.inherits ||
	     BUFFER_COUNT(&options->flags.attached, uint32_t) + !!options->command > 1))
		return PID_ALWAYS;
	return PID_AMONG_OTHERS;
}

static struct error *settle(struct options *options)
{
	struct strace_options *strace = &options->strace;
	const char *output = options->output;

	if (output && (*output == '|' || *output == '!')) {
		if (strace->has_task_files)
			return usage_error("piping the output and -ff/--output-separately are "
					   "mutually exclusive; leave one out");
		options->output_command = output + 1;
	}
	if (options->appends && !output)
		say("-A/--output-append-mode has no effect without -o/--output");
	if (output && options->command && !options->flags.has_quiet)
		strace->quiet = QUIET_ATTACH | QUIET_PERSONALITY;
	strace->has_task_files &= output != NULL;
	/* Under -v, an fd's name tells which struct the bpf call has filled. */
	options->live.omits_names =
		!strace->shows_paths && !strace->shows_comms && !strace->abbreviated.has_list &&
		!(strace->details & DETAILS_OF_FILES) && !options->live.filter.paths.names.size;
	strace->is_on_stderr = !output;
	strace->pid_prefix = choose_prefix(options);
	return NULL;
}

const struct option_group strace_output_flags = { "Output", specs, set_defaults, settle };
