#include "live/command.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

static struct error *cannot_run(const char *name, int cause)
{
	if (cause == ENOENT && !strchr(name, '/'))
		return error_create(STATUS_NOT_FOUND,
				    "cannot run '%s': command not found; check the "
				    "name, or give its path",
				    name);
	return error_create(cause == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE,
			    "cannot run '%s': %s; check %s", name, strerror(cause),
			    cause == ENOENT ? "its path, and its interpreter's"
					    : "that it is an executable file");
}

/* Searching here keeps failed execve calls out of the trace. */
static struct error *find_program(const char *name, char **path)
{
	int cause = find_executable(name, path);

	return cause ? cannot_run(name, cause) : NULL;
}

struct passwd *find_user(const char *user)
{
	char *end;
	unsigned long number = strtoul(user, &end, 10);

	return getpwnam(user)
		       ?: *user && !*end && number == (uid_t)number ? getpwuid((uid_t)number)
								    : NULL;
}

/* "UID:GID", which need no account. */
static bool read_ids(struct command *command, const char *text)
{
	char *colon, *end;
	unsigned long uid = strtoul(text, &colon, 10);

	if (colon == text || *colon != ':')
		return false;

	unsigned long gid = strtoul(colon + 1, &end, 10);
	command->uid = (uid_t)uid;
	command->gid = (gid_t)gid;
	return end > colon + 1 && !*end && uid < (uid_t)-1 && gid < (gid_t)-1;
}

static struct error *choose_user(struct command *command, const char *user)
{
	command->changes_user = true;
	if (read_ids(command, user))
		return NULL;

	const struct passwd *account = find_user(user);
	if (!account)
		return usage_error(
			"there is no user '%s' to run the command as (list them: getent passwd)",
			user);
	command->uid = account->pw_uid;
	command->gid = account->pw_gid;
	while (getgrouplist(account->pw_name, command->gid, command->groups,
			    &command->group_count) < 0)
		command->groups = reallocate(command->groups, command->group_count * sizeof(gid_t));
	return NULL;
}

struct error *command_init(struct command *command, char **arguments, const char *user)
{
	*command = (struct command){ .arguments = arguments, .pidfd = -1 };
	sigprocmask(SIG_SETMASK, NULL, &command->signal_mask);
	sigaction(SIGCHLD, NULL, &command->child_action);
	getrlimit(RLIMIT_NOFILE, &command->file_limit);
	if (user)
		TRY(choose_user(command, user));
	return arguments ? find_program(arguments[0], &command->path) : NULL;
}

void command_deinit(struct command *command)
{
	free(command->path);
	free(command->groups);
}

struct launch_failure {
	int cause;
	bool is_in_exec;
};

static _Noreturn void become_command(const struct command *command, int report)
{
	struct launch_failure failed = { 0 };

	sigaction(SIGCHLD, &command->child_action, NULL);
	setrlimit(RLIMIT_NOFILE, &command->file_limit);
	for (char *const *variable = command->variables; variable && *variable; variable++)
		putenv(*variable);
	if (!command->changes_user || (!setgroups((size_t)command->group_count, command->groups) &&
				       !setgid(command->gid) && !setuid(command->uid))) {
		failed.is_in_exec = true;
		sigprocmask(SIG_SETMASK, &command->signal_mask, NULL);
		/* Like a shell, this hands a script with no `#!` to /bin/sh. */
		execvp(command->path, command->arguments);
	}
	failed.cause = errno;
	_exit(write(report, &failed, sizeof(failed)) > 0 && failed.cause == ENOENT
		      ? STATUS_NOT_FOUND
		      : STATUS_NOT_EXECUTABLE);
}

struct error *command_start(struct command *command)
{
	struct launch_failure failed;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return failure("cannot create a pipe: %m; check `ulimit -n`");

	AUTO_CLOSE int report = ends[0];
	pid_t pid = fork();

	if (!pid)
		become_command(command, ends[1]);
	close(ends[1]);
	if (pid < 0)
		return failure("cannot start a process: %m; check `ulimit -u`");
	command->pid = pid;
	command->pidfd = pidfd_open(pid, 0);
	if (command->pidfd < 0)
		return failure("cannot watch the command, which runs on untraced as %d: %m", pid);
	if (read(report, &failed, sizeof(failed)) <= 0)
		return NULL;

	command_reap(command);
	if (failed.is_in_exec)
		return cannot_run(command->path, failed.cause);
	return failure("cannot run the command as another user: %s; that needs root",
		       strerror(failed.cause));
}

void command_reap(struct command *command)
{
	waitpid(command->pid, &command->wait_status, 0);
	close(command->pidfd);
	command->pidfd = -1;
	command->pid = 0;
}
