/* Which tasks are followed, and who they are. */
#pragma once

#include "bpf/ring.h"

/* From an id, in calltap's pid namespace, to its enum listing. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, __u32);
	__type(value, __u32);
} listed SEC(".maps");

enum {
	DEEPEST_CGROUP = 32
};

/* The struct upid that gives a struct pid's number at one level of namespaces. */
INLINE __u64 upid_at(__u64 pid, __u64 level)
{
	return pid + FIELD_OFFSET(pid, numbers) + level * bpf_core_type_size(struct upid);
}

/* Returns 0 for a task that calltap cannot see. */
VERIFIED_ONCE __u32 visible_number(__u64 pid)
{
	__u64 upid = upid_at(pid, control.tracer.pid_level);

	if (INT_AT(pid, pid, level) < control.tracer.pid_level ||
	    WORD_AT(upid, upid, ns) != control.tracer.pid_namespace)
		return 0;
	return INT_AT(upid, upid, nr);
}

/* The verifier lets a pointer become a number only by way of memory that it does not track. */
INLINE __u64 address_of(const void *pointer)
{
	__u64 address;

	bpf_probe_read_kernel(&address, sizeof(address), &pointer);
	return address;
}

INLINE __u64 thread_pid_of(__u64 task)
{
	return WORD_AT(task, task_struct, thread_pid);
}

INLINE void identify(__u64 task, struct record *record)
{
	record->tid = visible_number(thread_pid_of(task));
	record->pid = visible_number(thread_pid_of(WORD_AT(task, task_struct, group_leader)));
}

INLINE void copy_comm(const struct task_struct *task, struct record *record)
{
	const __u64 *comm = (const __u64 *)task->comm;

	((__u64 *)record->comm)[0] = comm[0];
	((__u64 *)record->comm)[1] = comm[1];
}

INLINE __u32 listing_of(__u32 id)
{
	const __u32 *listing = bpf_map_lookup_elem(&listed, &id);

	return listing ? *listing : 0;
}

VERIFIED_ONCE int is_in_cgroup(__u64 task)
{
	/* A cgroup starts with its own subsystem state, so one parent leads to the next. */
	__u64 cgroup = WORD_AT(WORD_AT(task, task_struct, cgroups), css_set, dfl_cgrp);

	for (int depth = 0; cgroup && depth < DEEPEST_CGROUP; depth++) {
		if (WORD_AT(WORD_AT(cgroup, cgroup, kn), kernfs_node, id) == settings.cgroup_id)
			return true;
		cgroup = WORD_AT(cgroup, cgroup, self.parent);
	}
	return false;
}

/* What can change while a task runs is checked at each event. */
INLINE bool matches_now(const struct task_struct *task, __u64 address)
{
	if (settings.filters_uid && task->real_cred->uid.val != settings.uid)
		return false;
	if (settings.filters_cpus && !tables.is_cpu_selected[bpf_get_smp_processor_id() % MAX_CPUS])
		return false;
	return !settings.cgroup_id || is_in_cgroup(address);
}

INLINE bool is_shown(const struct task_struct *task, const struct task_state *state)
{
	return state->tracing == TRACING_ON && control.is_enabled && matches_now(task, state->task);
}

INLINE void stop_counting(struct task_state *state)
{
	if (__sync_lock_test_and_set(&state->is_live, 0))
		__sync_fetch_and_add(&control.live_tasks, -1);
}

/* Starts to follow the task, unless that is done already. Returns whether it is newly traced. */
INLINE bool adopt(struct task_struct *task, enum tracing tracing)
{
	__u64 address = address_of(task);
	struct record identity;

	identify(address, &identity);
	if (!identity.tid || task->flags & (PF_KTHREAD | PF_EXITING) ||
	    (__u32)task->tgid == control.tracer.kernel_pid)
		return false;

	struct task_state *state =
		bpf_task_storage_get(&task_states, task, 0, BPF_LOCAL_STORAGE_GET_F_CREATE);
	if (!state) {
		__sync_fetch_and_add(&control.missed_tasks, 1);
		return false;
	}
	if (__sync_val_compare_and_swap(&state->task, 0, address))
		return false;

	state->kernel_tid = task->pid;
	state->is_io_thread = !!(task->flags & PF_IO_WORKER);
	state->capture.record.head.pid = identity.pid;
	state->capture.record.head.tid = identity.tid;

	__u32 listing = listing_of(identity.pid) | listing_of(identity.tid);
	if (listing & LISTED_EXCLUDED_TREE || tracing == TRACING_OFF_FOR_TREE) {
		state->tracing = TRACING_OFF_FOR_TREE;
		return false;
	}
	if (listing & LISTED_EXCLUDED)
		return false;

	__sync_fetch_and_add(&control.live_tasks, 1);
	state->is_live = true;
	state->tracing = tracing;
	/* Its exit hook may have run just before it had a state. */
	if (*(volatile unsigned int *)&task->flags & PF_EXITING)
		stop_counting(state);
	return state->is_live;
}

/* Whether the targets name the task, as opposed to one of its ancestors. */
INLINE bool is_named(const struct task_struct *task)
{
	struct record identity;

	if (settings.scope != SCOPE_LISTED)
		return settings.scope == SCOPE_ALL;
	identify(address_of(task), &identity);
	return listing_of(identity.pid) & LISTED_PROCESS ||
	       listing_of(identity.tid) & LISTED_THREAD;
}

INLINE bool follow_child(struct task_struct *parent, struct task_struct *child)
{
	bool is_thread = child->tgid == parent->tgid;
	const struct task_state *state = parent->bpf_storage ? state_of(parent) : 0;
	enum tracing tracing = TRACING_ON;

	if ((__u32)parent->tgid == control.tracer.kernel_pid) {
		if (is_thread)
			return false;
		control.command_kernel_pid = child->tgid;
		if (settings.scope == SCOPE_LISTED && !settings.mimics_ptrace)
			return false;
		tracing = TRACING_FROM_EXEC;
	} else if (state && state->tracing == TRACING_OFF_FOR_TREE) {
		tracing = TRACING_OFF_FOR_TREE;
	} else if (settings.scope != SCOPE_ALL) {
		/* A named parent may not have been adopted yet. */
		if (!(settings.inherits & (is_thread ? INHERIT_THREADS : INHERIT_PROCESSES)) ||
		    (!state && !is_named(parent)))
			return false;
	}
	return adopt(child, tracing);
}

/* After an execve from a thread that was not the leader. */
VERIFIED_ONCE int renumber(struct task_state *state)
{
	if (!state)
		return 0;

	struct record notice = { .kind = RECORD_RENUMBERED, .time = bpf_ktime_get_ns() };
	notice.pid = state->capture.record.head.pid;
	notice.tid = state->capture.record.head.tid;
	ring_send(&notice, sizeof(notice));

	state->kernel_tid = INT_AT(state->task, task_struct, pid);
	identify(state->task, &state->capture.record.head);
	forget_paths(state);
	return 0;
}
