#include "live/handlers.h"

#include <stddef.h>

static const char exec_detail[] = "those arguments of execve that the program never touched";

/* In the order of attachment: a task's end must be seen from the moment that it is followed. */
const struct handler handlers[HANDLER_COUNT] = {
	{ "find_tracer", ALWAYS, ROLE_CALLED },
	{ "each_task", WITH_RUNNING_TARGETS, ROLE_CALLED },
	{ "list_traced", WITH_KILLER, ROLE_CALLED },
	{ "on_task_end", WITH_RAW_HOOKS, ROLE_NOTICE },
	{ "classic_task_end", WITH_CLASSIC_HOOKS, ROLE_NOTICE },
	{ "on_switch", WITH_RECORDS_OR_CPU_TIMES, ROLE_SUPPORT, "showing calls while they block" },
	{ "on_signal", WITH_RECORDS, ROLE_NOTICE, "handled signals" },
	{ "on_signal_sent", ALWAYS, ROLE_NOTICE, "ignored and fatal signals" },
	{ "on_exec", WITH_EXEC_TRACEPOINT, ROLE_SUPPORT, exec_detail },
	{ "probed_exec", WITH_EXEC_PROBE, ROLE_SUPPORT, exec_detail },
	{ "on_completion", WITH_RING_COMPLETIONS, ROLE_EVENT,
	  "the results of io_uring operations" },
	{ "on_submission", WITH_RING_OPERATIONS, ROLE_EVENT, "io_uring operations" },
	{ "on_mapping", WITH_STACKS_AND_RAW_HOOKS, ROLE_SUPPORT },
	{ "classic_mapping", WITH_STACKS_AND_CLASSIC_HOOKS, ROLE_SUPPORT },
	{ "on_return", WITH_RAW_HOOKS, ROLE_SYSCALL },
	{ "on_enter", WITH_RAW_HOOKS, ROLE_SYSCALL },
	{ "classic_return", WITH_CLASSIC_HOOKS, ROLE_SYSCALL },
	{ "classic_enter", WITH_CLASSIC_HOOKS, ROLE_SYSCALL },
	{ "on_new_program", WITHOUT_SYSCALLS, ROLE_SUPPORT },
	{ "on_uprobe", WITH_SITES, ROLE_POINT, "user probes",
	  .site_kinds = 1 << SITE_USER | 1 << SITE_USER_RETURN },
	{ "on_kprobe", WITH_SITES, ROLE_POINT, "kernel probes",
	  .site_kinds = 1 << SITE_KERNEL | 1 << SITE_KERNEL_RETURN },
	{ "on_tracepoint", WITH_SITES, ROLE_POINT, "tracepoints",
	  .site_kinds = 1 << SITE_TRACEPOINT },
	{ "on_fault", WITH_SITES, ROLE_POINT, "page faults", .site_kinds = 1 << SITE_FAULT },
	{ "on_breakpoint", WITH_SITES, ROLE_POINT, "probes in notrace functions",
	  .site_kinds = 1 << SITE_BREAKPOINT },
	{ "on_first_wakeup", WITH_UNSEEN_FORKS, ROLE_SUPPORT },
	{ "on_fork", ALWAYS, ROLE_SUPPORT },
};

static bool wants_ring_events(const struct kernel_support *support,
			      const struct live_config *config)
{
	return support->submission_tracepoint &&
	       (selection_has(&config->selection, host_abis[0], RING_OPERATION_SLOT) ||
		selection_has(&config->selection, host_abis[0], RING_COMPLETION_SLOT));
}

static bool has_sites(const struct handler *handler, const struct live_config *config)
{
	BUFFER_FOR_EACH (const struct site, site, &config->sites)
		if (handler->site_kinds >> site->kind & 1 && !site->has_filter)
			return true;
	return false;
}

/* A user's hook on an exit gets the arguments that they saved at entry. */
static bool needs_syscall_hooks(const struct live_config *config)
{
	return !selection_is_empty(&config->selection) || config->programs.has_exit_hooks;
}

bool handler_is_needed(const struct handler *handler, const struct kernel_support *support,
		       const struct live_config *config)
{
	/* Syscall hooks slow every call on the machine. */
	if (!needs_syscall_hooks(config) &&
	    (handler->role == ROLE_SYSCALL || handler->detail == exec_detail))
		return false;
	if (config->counts_in_kernel && handler->detail == exec_detail)
		return false;
	switch (handler->condition) {
	case WITH_RECORDS:
		return !config->counts_in_kernel;
	case WITH_RECORDS_OR_CPU_TIMES:
		return !config->counts_in_kernel || config->times_cpu;
	case WITHOUT_SYSCALLS:
		return !needs_syscall_hooks(config);
	case WITH_SITES:
		return has_sites(handler, config);
	case WITH_RAW_HOOKS:
		return !support->skips_raw_hooks;
	case WITH_CLASSIC_HOOKS:
		return support->skips_raw_hooks;
	case WITH_STACKS_AND_RAW_HOOKS:
		return config->stacks.method && !support->skips_raw_hooks;
	case WITH_STACKS_AND_CLASSIC_HOOKS:
		return config->stacks.method && support->skips_raw_hooks;
	case WITH_EXEC_TRACEPOINT:
		return !support->has_sleepable_hooks && support->has_exec_tracepoint;
	case WITH_EXEC_PROBE:
		return !support->has_sleepable_hooks && !support->has_exec_tracepoint;
	case WITH_RUNNING_TARGETS:
		return config->targets.is_system_wide || targets_are_listed(&config->targets) ||
		       config->delay_ns;
	case WITH_RING_OPERATIONS:
		return support->submission_tracepoint &&
		       selection_has(&config->selection, host_abis[0], RING_OPERATION_SLOT);
	case WITH_RING_COMPLETIONS:
		return wants_ring_events(support, config);
	case WITH_KILLER:
		return config->kills_on_exit;
	case WITH_UNSEEN_FORKS:
		return support->skips_raw_hooks || wants_ring_events(support, config);
	default:
		return true;
	}
}
