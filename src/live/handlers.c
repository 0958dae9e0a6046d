#include "live/handlers.h"

#include <stddef.h>

static const char exec_detail[] = "those arguments of execve that the program never touched";

/* In the order of attachment: a task's end must be seen from the moment that it is followed. */
const struct handler handlers[HANDLER_COUNT] = {
	{ "find_tracer", ALWAYS, ROLE_CALLED, NULL, NULL },
	{ "each_task", WITH_RUNNING_TARGETS, ROLE_CALLED, NULL, NULL },
	{ "on_task_end", WITH_RAW_HOOKS, ROLE_NOTICE, NULL, NULL },
	{ "classic_task_end", WITH_CLASSIC_HOOKS, ROLE_NOTICE, NULL, "sched/sched_process_exit" },
	{ "on_switch", ALWAYS, ROLE_SUPPORT, "showing calls while they block", NULL },
	{ "on_signal", ALWAYS, ROLE_NOTICE, "handled signals", NULL },
	{ "on_signal_sent", ALWAYS, ROLE_NOTICE, "ignored and fatal signals", NULL },
	{ "on_exec", WITH_EXEC_TRACEPOINT, ROLE_SUPPORT, exec_detail, NULL },
	{ "probed_exec", WITH_EXEC_PROBE, ROLE_SUPPORT, exec_detail, NULL },
	{ "on_return", WITH_RAW_HOOKS, ROLE_SYSCALL, NULL, NULL },
	{ "on_enter", WITH_RAW_HOOKS, ROLE_SYSCALL, NULL, NULL },
	{ "classic_return", WITH_CLASSIC_HOOKS, ROLE_SYSCALL, NULL, "raw_syscalls/sys_exit" },
	{ "classic_enter", WITH_CLASSIC_HOOKS, ROLE_SYSCALL, NULL, "raw_syscalls/sys_enter" },
	{ "on_first_wakeup", WITH_CLASSIC_HOOKS, ROLE_SUPPORT, NULL, NULL },
	{ "on_fork", ALWAYS, ROLE_SUPPORT, NULL, NULL },
};

bool handler_is_needed(const struct handler *handler, const struct kernel_support *support,
		       bool has_running_targets)
{
	switch (handler->condition) {
	case WITH_RAW_HOOKS:
		return !support->skips_raw_hooks;
	case WITH_CLASSIC_HOOKS:
		return support->skips_raw_hooks;
	case WITH_EXEC_TRACEPOINT:
		return !support->has_sleepable_hooks && support->has_exec_tracepoint;
	case WITH_EXEC_PROBE:
		return !support->has_sleepable_hooks && !support->has_exec_tracepoint;
	case WITH_RUNNING_TARGETS:
		return has_running_targets;
	default:
		return true;
	}
}
