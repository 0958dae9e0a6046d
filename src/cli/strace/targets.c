/* The flags that say whom to trace, and how to start the command. */
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/strace/flags.h"

static struct error *add_variable(struct options *options, const char *value)
{
	if (!*value || *value == '=')
		return usage_error("-E takes NAME=VALUE or NAME, not '%s'", value);
	BUFFER_PUSH(&options->variables, value);
	return NULL;
}

static struct error *add_pids(struct options *options, const char *value)
{
	return parse_ids("-p", value, &options->flags.attached);
}

static struct error *set_user(struct options *options, const char *value)
{
	options->run_as = value;
	return NULL;
}

static struct error *set_argv0(struct options *options, const char *value)
{
	options->argv0 = value;
	return NULL;
}

static struct error *follow_more(struct options *options, const char *value UNUSED)
{
	options->strace.has_task_files |= options->live.targets.inherits;
	options->live.targets.inherits = true;
	return NULL;
}

static struct error *set_limit(struct options *options, const char *value)
{
	TRY(parse_count("--syscall-limit", value, 1, INT64_MAX, &options->live.filter.max_events));
	options->live.filter.counts_ended_calls = true;
	options->strace.call_limit = options->live.filter.max_events;
	return NULL;
}

static struct error *change_nothing(struct options *options UNUSED, const char *value UNUSED)
{
	return NULL;
}

REFUSAL(refuse_detaching, "-b/--detach-on", "leave it out")
REFUSAL(refuse_daemon, "-D/--daemonize", "start the command by itself, and attach with -p")
REFUSAL(refuse_interruptible, "-I/--interruptible",
	"leave it out: signals are passed on to the command")

static const struct option_spec specs[] = {
	{ 'p', "attach", "PID,...", "trace running tasks; with -f, all of their threads",
	  add_pids },
	{ 'f', "", NULL, "follow threads and children; twice, into FILE.PID each", follow_more },
	{ 0, "follow-forks", NULL, "as -f", SETS(live.targets.inherits) },
	{ 'F', "", NULL, NULL, SETS(live.targets.inherits) },
	{ 'E', "env", "NAME[=VALUE]", "set or remove a variable of the command", add_variable },
	{ 'u', "user", "USER", "run the command as this user, or as UID:GID", set_user },
	{ 0, "argv0", "NAME", "give the command this name", set_argv0 },
	{ 0, "syscall-limit", "N", "stop tracing after N calls", set_limit },
	{ 0, "kill-on-exit", NULL, "kill what is traced when calltap ends",
	  SETS(live.kills_on_exit) },
	{ 0, "seccomp-bpf", NULL, "changes nothing: calls are always selected in the kernel",
	  change_nothing },
	{ 'b', "detach-on", "", NULL, refuse_detaching },
	{ 'D', "daemonize", "[=]", NULL, refuse_daemon },
	{ 'I', "interruptible", "", NULL, refuse_interruptible },
	{ 0 },
};

static void set_defaults(struct options *options)
{
	options->live.targets.inherits = false;
	options->live.mimics_ptrace = true;
}

/* With -f, any of its threads stands for a process. */
static uint32_t process_of(uint32_t tid)
{
	AUTO_FREE char *status =
		tgkill((pid_t)tid, (pid_t)tid, 0) ? read_file("/proc/%u/status", tid) : NULL;
	const char *line = status ? strstr(status, "\nTgid:") : NULL;

	return line ? (uint32_t)strtoul(line + strlen("\nTgid:"), NULL, 10) : tid;
}

/* One that is gone does not stop the trace of the others. */
static struct error *list_attached(struct options *options)
{
	const struct buffer *attached = &options->flags.attached;
	struct targets *targets = &options->live.targets;
	struct error *error = NULL;

	for (size_t i = 0; i < BUFFER_COUNT(attached, uint32_t); i++) {
		uint32_t id = BUFFER_ELEMENTS(attached, uint32_t)[i];

		if (kill((pid_t)id, 0) && errno == ESRCH) {
			if (error)
				error_report(error);
			error = failure("attach: %u: No such process (list them: ps -e)", id);
			continue;
		}
		id = targets->inherits ? process_of(id) : id;
		BUFFER_PUSH(targets->inherits ? &targets->pids : &targets->tids, id);
	}
	if (!error || (!targets_are_listed(targets) && !options->command))
		return error;
	error_report(error);
	return NULL;
}

static struct error *settle(struct options *options)
{
	bool attaches = options->flags.attached.size;

	if (!options->command && !attaches)
		return usage_error("must have PROG [ARGS] or -p PID (see: calltap strace --help)");
	if (!options->command && (options->argv0 || options->run_as || options->variables.size))
		return usage_error(
			"--argv0, -E and -u are for a command; give one, or leave them out");
	if (attaches && options->live.kills_on_exit)
		return usage_error(
			"--kill-on-exit and -p/--attach are mutually exclusive; leave one out");
	if (options->variables.size)
		buffer_append(&options->variables, &(char *){ NULL }, sizeof(char *));
	return list_attached(options);
}

static void deinit(struct options *options)
{
	buffer_deinit(&options->flags.attached);
	buffer_deinit(&options->variables);
}

const struct option_group strace_target_flags = { "Targets", specs, set_defaults, settle, deinit };
