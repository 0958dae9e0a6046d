/* Probes, tracepoints and faults. A hit's cookie names its site, and the plan to run. */
#pragma once

#include "bpf/point_interpreter.h"
#include "bpf/task_hooks.h"

/* A hit can interrupt a call, so it builds its record elsewhere. A uprobe can be preempted. */
struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, struct task_state);
} user_hits SEC(".maps");

/* The kernel runs one program of the other kinds on a CPU at a time, and counts those it skips. */
struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct task_state);
} kernel_hits SEC(".maps");

/* Kernel threads, the idle task among them, make no calls and are never followed. */
INLINE bool is_kernel_thread_shown(const struct task_struct *task)
{
	return settings.scope == SCOPE_ALL && !control.tracer.pid_level &&
	       task->flags & PF_KTHREAD && matches_now(task, bpf_get_current_task());
}

/* `state` is NULL if the task has none. */
INLINE bool is_hit_wanted(const struct task_struct *task, const struct task_state *state)
{
	if (!control.is_enabled)
		return false;
	if (!state)
		return is_kernel_thread_shown(task);
	return (state->tracing == TRACING_ON || state->tracing == TRACING_ENDED) &&
	       matches_now(task, state->task);
}

/* If the current task's hit is wanted, this also sends the call that it comes after. */
INLINE bool admit_hit(struct task_struct *task)
{
	struct task_state *state = task->bpf_storage ? state_of(task) : 0;

	if (!is_hit_wanted(task, state))
		return false;
	if (state && state->stage == STAGE_HELD)
		send_entry(state);
	return true;
}

INLINE void identify_current(struct record *record)
{
	identify(bpf_get_current_task(), record);

	/* A thread gives its ids up before it last leaves the CPU. */
	const struct task_state *state = record->tid ? 0 : state_of(bpf_get_current_task_btf());
	if (state) {
		record->pid = state->capture.record.head.pid;
		record->tid = state->capture.record.head.tid;
	}
}

/* Returns whether there is a plan to run. `context` is what the plan's terms start from. */
INLINE bool begin_hit(struct task_state *hit, const struct task_struct *task, __u64 cookie,
		      const void *context, __u16 flags)
{
	struct call_record *record = &hit->capture.record;

	hit->task = bpf_get_current_task();
	identify_current(&record->head);
	record->head.kind = RECORD_POINT;
	record->head.abi = abi_of(false);
	record->slot = cookie_site(cookie);
	begin_record(hit, task, flags);
	record->end_time = record->head.time;
	hit->capture.registers[REGISTER_CONTEXT] = (__u64)context;
	hit->capture.is_term_unknown = false;
	plan_start(&hit->capture, cookie_plan(cookie), CHUNK_INPUT);
	return hit->capture.next_op != PLAN_END;
}

/* `gauge` is what sending it gave. Returns whether the task should slow down. */
INLINE bool after_hit(const struct gauge *gauge)
{
	if (!gauge)
		count_loss(false);
	return settings.holds && (!gauge || needs_brake(gauge->fill));
}

INLINE bool send_hit(struct task_state *hit)
{
	return after_hit(send_call(hit, CALL_RETURNED));
}

LOOP_BODY(step_user_hit, struct capture **capture)
{
	return point_step(&(struct run){ *capture, .hit = HIT_SLEEPABLE });
}

LOOP_BODY(step_kernel_hit, struct capture **capture)
{
	return point_step(&(struct run){ *capture, .hit = HIT_ATOMIC });
}

/*
 * Recent kernels put large frames on a stack for each CPU, where a preempted program's would be
 * overwritten. They do not if the program has a tail call, even one that is never reached.
 */
INLINE void stay_on_task_stack(void *context)
{
	if (HAS_JIT && !settings.ring_size)
		bpf_tail_call(context, 0, 0);
}

INLINE void hit_in_user(void *registers)
{
	struct task_struct *task = bpf_get_current_task_btf();

	stay_on_task_stack(registers);
	if (!admit_hit(task))
		return;

	struct task_state *hit =
		bpf_task_storage_get(&user_hits, task, 0, BPF_LOCAL_STORAGE_GET_F_CREATE);
	if (!hit) {
		count_loss(false);
		return;
	}

	struct capture *capture = &hit->capture;
	bool has_plan = begin_hit(hit, task, bpf_get_attach_cookie(registers), registers, 0);

	add_stack(hit, registers, false);
	if (has_plan)
		REPEAT_UNTIL(step_user_hit, &capture);
	if (send_hit(hit))
		brake(capture->record.head.tid, capture->sent_bytes);
}

/* `values` is what the site's terms read. */
INLINE void hit_in_kernel(void *context, const void *values)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *hit =
		admit_hit(task) ? bpf_map_lookup_elem(&kernel_hits, &(__u32){ 0 }) : 0;

	if (!hit)
		return;

	struct capture *capture = &hit->capture;
	bool has_plan = begin_hit(hit, task, bpf_get_attach_cookie(context), values, CALL_ON_CPU);

	add_stack(hit, context, true);
	if (has_plan)
		REPEAT_UNTIL(step_kernel_hit, &capture);
	/* The kernel may hold any lock here, so the task cannot be braked. */
	if (send_hit(hit) && control.is_holding)
		ask_to_be_held(capture->record.head.tid);
}

/* With no syscall hooks to see execve begin, a command's trace starts when that has succeeded. */
INLINE void start_at_exec(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *state = task->bpf_storage ? state_of(task) : 0;

	if (state && state->tracing == TRACING_FROM_EXEC)
		state->tracing = TRACING_ON;
}
