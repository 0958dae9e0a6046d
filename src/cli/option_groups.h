/* The options, in groups. Parsing and --help both come from these tables. */
#pragma once

#include "cli/options.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows read best in this order */
struct option_spec {
	/* 0 if it has none. */
	char letter;
	/* Empty if it has none. */
	const char *name;
	/* What --help calls its value, or NULL if it takes none. "[=X]" is optional, and long only.
	 */
	const char *value;
	const char *help;
	struct error *(*apply)(struct options *options, const char *value);
	/* In place of that function: where a bool is that it sets. */
	size_t flag;
	/* It is applied before the others, whose meaning depends on it. */
	bool comes_first;
	/* For completion: the words that it takes, as parse_choice() has them. */
	const char *choices;
};

#define SETS(member) .flag = offsetof(struct options, member)

struct error *ask_for_help(struct options *options, const char *value);
/* -y, which says more the second time. */
struct error *show_more_of_fds(struct options *options, const char *value);
struct error *ask_for_version(struct options *options, const char *value);

/* Any of the functions may be NULL. */
struct option_group {
	const char *title;
	/* Up to one with no name. */
	const struct option_spec *specs;
	void (*set_defaults)(struct options *options);
	/* Runs once all options are read, after that of each group before it. */
	struct error *(*settle)(struct options *options);
	void (*deinit)(struct options *options);
};

extern const struct option_group target_options, event_options, filter_options, output_options,
	summary_options, buffer_options;

/* Turns syscalls off if only other events are named. It needs every group's sites. */
struct error *settle_syscalls(struct options *options);
/* Checks the filters against the events, once those are all known. */
struct error *settle_filters(struct options *options);

extern const struct option_group recording_options, program_options, stack_options;

/* If a part of an -e list names a program, takes it. */
bool take_program(struct options *options, const char *text);

extern const struct option_group probe_options;
struct error *set_probed_binary(struct options *options, const char *value);
struct error *set_vmlinux(struct options *options, const char *value);

/* `option` is what an error calls it. */
struct error *set_most_frames(struct options *options, const char *option, const char *value);

/* Up to a null one. */
extern const struct option_group *const option_groups[], *const strace_groups[],
								 *const probe_groups[];

/* Another spelling of the main mode: its groups are read in place of those, and settle first. */
struct dialect {
	/* As in "calltap strace". */
	const char *command;
	const struct option_group *const *groups;
	void (*print_help)(void);
	const char *version;
};

/* A title and a line for each option that has `help`. */
void print_option_groups(const struct option_group *const *groups);
