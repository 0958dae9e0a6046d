/* The command that calltap runs. It starts with just what it would have had without calltap. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

#include "base/error.h"

struct command {
	/* NULL if there is no command. */
	char **arguments;
	char *path;
	/* Up to a null one, each "NAME=VALUE" to set or "NAME" to remove. NULL for none. */
	char *const *variables;

	bool changes_user;
	uid_t uid;
	gid_t gid;
	gid_t *groups;
	int group_count;

	/* What calltap changes for itself, as it was before. */
	sigset_t signal_mask;
	struct sigaction child_action;
	struct rlimit file_limit;

	/* While it runs. */
	pid_t pid;
	int pidfd;
	int wait_status;
};

/* Finds the program, and the user if one is named, so that mistakes show before anything starts. */
struct error *command_init(struct command *command, char **arguments, const char *user);
void command_deinit(struct command *command);

/* Returns once the program has replaced the child. */
struct error *command_start(struct command *command);
/* Call it when `pidfd` is readable. */
void command_reap(struct command *command);

/* Takes a name or a number. */
struct passwd *find_user(const char *user);
