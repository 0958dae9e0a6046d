/* What strace's flags say about its format. */
#pragma once

#include "abi/selection.h"
#include "filter/fd_set.h"
#include "output/format.h"

enum hex_strings {
	HEX_NEVER,
	HEX_NON_ASCII_CHARACTERS,
	HEX_NON_ASCII_STRINGS,
	HEX_ALWAYS
};
enum constant_style {
	CONSTANTS_NAMED,
	CONSTANTS_RAW,
	CONSTANTS_VERBOSE
};

enum time_precision {
	TIME_OFF,
	TIME_S,
	TIME_MS,
	TIME_US,
	TIME_NS
};
enum pid_prefix {
	PID_NEVER,
	/* "[pid 123] ", while more than one task is traced. */
	PID_AMONG_OTHERS,
	PID_ALWAYS
};
enum quiet {
	QUIET_ATTACH = 1 << 0,
	QUIET_EXIT = 1 << 1,
	QUIET_PATH_RESOLUTION = 1 << 2,
	QUIET_PERSONALITY = 1 << 3,
	QUIET_THREAD_EXECVE = 1 << 4
};

struct strace_options {
	/* For decoding. They are higher than `string_limit`, since strace counts what it cuts. */
	struct limits limits;
	uint32_t string_limit;
	uint32_t result_column;
	enum hex_strings hex_strings;
	enum constant_style constants;
	bool shows_paths;
	bool shows_comms;
	/* Of enum detail: the kinds of file that -yy describes, and DETAIL_INSTRUCTION for -i. */
	uint32_t details;
	bool shows_argument_names;
	bool has_colour;
	/* The calls that print in short, and those whose structs and arrays print at all. */
	struct selection abbreviated, followed;
	/* Unlike those, it is empty while it has no list. */
	struct selection raw;
	struct fd_set dumped_reads, dumped_writes;

	enum pid_prefix pid_prefix;
	/* -t, -r and -T. */
	enum time_precision timestamps, intervals, durations;
	/* With neither, timestamps are the time of day. */
	bool has_unix_time, has_monotonic_time;
	bool shows_numbers;
	bool shows_stacks, shows_sources;
	/* Of enum quiet. */
	uint64_t quiet;
	/* Signal N is bit N - 1. */
	uint64_t hidden_signals;
	/* 0 for none. */
	uint64_t call_limit;
	/* Where the lines go: among the messages, or each task's to a file of its own. */
	bool is_on_stderr, has_task_files;
};

static inline bool has_dumps(const struct strace_options *options)
{
	return !fd_set_is_empty(&options->dumped_reads) ||
	       !fd_set_is_empty(&options->dumped_writes);
}

/* strace's defaults, for that `-s`. */
void strace_options_init(struct strace_options *options, uint32_t string_limit);
/* Works out `limits`, so it goes after the flags that say what is shown. */
void strace_options_set_limit(struct strace_options *options, uint32_t string_limit);

struct error *strace_format_create(const struct strace_options *options, struct format **format);
