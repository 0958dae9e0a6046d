/* The command line of the main mode. */
#pragma once

#include "base/arena.h"
#include "cli/probe_options.h"
#include "live/config.h"
#include "strace/options.h"

enum colour_choice {
	COLOUR_AUTO,
	COLOUR_ALWAYS,
	COLOUR_NEVER
};

struct options {
	/* NULL in the main mode. */
	const struct dialect *dialect;
	enum {
		ACTION_TRACE,
		ACTION_HELP,
		ACTION_VERSION
	} action;
	struct live_config live;
	/* For what must last as long as the options do. */
	struct arena memory;

	/* An array of globs, as char *. One that starts with `!` takes away. */
	struct buffer tracepoints;
	enum {
		FAULTS_MAJOR = 1 << 0,
		FAULTS_MINOR = 1 << 1
	} faults;
	struct probe_options probes;
	bool wants_syscalls, refuses_syscalls;
	/* Some item of -e has no `!`. */
	bool names_events;

	enum {
		OVERFLOW_BY_TARGET,
		OVERFLOW_HOLD,
		OVERFLOW_DROP
	} overflow;

	struct format_options format;
	enum {
		FORMAT_TEXT,
		FORMAT_JSON,
		FORMAT_STRACE,
		FORMAT_CHROME
	} format_kind;
	struct strace_options strace;
	/* What `calltap strace` can act on only once it has read all of its flags. */
	struct {
		/* An array of uint32_t. */
		struct buffer attached;
		unsigned quiet_level;
		bool has_quiet, always_shows_pid;
		/* What to say about the paths of -P, each with its NUL. */
		struct buffer resolutions;
	} flags;
	struct summary_options summary;
	enum colour_choice colour;
	uint64_t string_limit;
	const char *output;
	/* In place of that file, a shell command that reads the trace. */
	const char *output_command;
	bool appends;

	bool is_recording;
	uint64_t max_size;
	/* NULL without -i. */
	struct replay *replay;

	const char *run_as, *argv0;
	/* As `variables` in struct command. */
	struct buffer variables;
	/* NULL if there is none. */
	char **command;
};

struct error *options_init(struct options *options, const struct dialect *dialect,
			   struct abi_set *abis, int argc, char **argv);
/* Only reads them, for a command that traces nothing. */
struct error *options_read(struct options *options, const struct dialect *dialect,
			   struct abi_set *abis, int argc, char **argv);
void options_deinit(struct options *options);
