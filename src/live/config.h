/* What to trace, and how. */
#pragma once

#include <sys/types.h>

#include "abi/selection.h"
#include "base/buffer.h"
#include "filter/filter.h"
#include "program/program.h"
#include "summary/summary.h"
#include "type/site.h"
#include "wire/stack.h"

struct targets {
	/* Each an array of uint32_t. */
	struct buffer pids, tids, excluded_pids, cpus;
	bool is_system_wide;
	bool has_uid;
	uid_t uid;
	/* 0: any. */
	uint64_t cgroup_id;
	bool inherits;
};

static inline bool targets_are_listed(const struct targets *targets)
{
	return targets->pids.size || targets->tids.size;
}

struct live_config {
	struct abi_set *abis;
	struct selection selection;
	/* An array of struct site. */
	struct buffer sites;
	struct programs programs;
	struct limits limits;
	struct event_filter filter;
	struct targets targets;
	/* NULL if none is wanted. */
	struct summary *summary;
	/* Calls need no records or memory, since all that is wanted of them is their summary. */
	bool counts_in_kernel;
	bool notes_cgroups, times_cpu;
	struct stack_settings stacks;
	uint64_t delay_ns;
	/* For each CPU. 0: as suits the machine and the limits. */
	uint64_t ring_size;
	uint64_t spool_size;
	/* Rather than lose events, slow down and pause the traced tasks. */
	bool holds;
	/*
	 * What strace's users count on: tasks' starts are reported, threads count as children, a
	 * killed call has no result, a command is traced beside named tasks, and a signal ends
	 * calltap too.
	 */
	bool mimics_ptrace;
	bool kills_on_exit;
	/* Nothing will ask for the paths of fds or the names of pids. */
	bool omits_names;
	bool is_verbose;
};
