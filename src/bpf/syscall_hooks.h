/* The entry to and the exit from every syscall on the machine. */
#pragma once

#include "bpf/call.h"
#include "bpf/prefilter.h"
#include "bpf/stack.h"
#include "bpf/tallies.h"

INLINE void set_stage(struct task_state *state, enum stage stage)
{
	/* The scheduler's hook can interrupt this one, on this CPU, at any instruction. */
	__asm__ volatile("" ::: "memory");
	state->stage = stage;
	__asm__ volatile("" ::: "memory");
}

INLINE struct task_state *watched_state(int number, struct task_struct **task)
{
	/* Most calls on most machines end here, or on the next test. */
	if (!tables.is_watched[slot_of(number)])
		return 0;
	*task = bpf_get_current_task_btf();
	return (*task)->bpf_storage ? state_of(*task) : 0;
}

/* Parts are placed by their CPU, so an entry that has sent some must follow them from there. */
INLINE void hold_entry(struct task_state *state)
{
	if (state->capture.sent_bytes)
		send_entry(state);
	if (state->stage == STAGE_BUSY)
		set_stage(state, STAGE_HELD);
}

INLINE void notice_entry(const struct run *run, const struct task_struct *task,
			 const struct pt_regs *regs, int number)
{
	struct task_state *state = (struct task_state *)run->capture;

	flush_unfinished_call(state);
	set_stage(state, STAGE_IDLE);
	recognize_call(run, task, regs, number);
	if (state->tracing == TRACING_FROM_EXEC && state->rule.flags & RULE_EXEC)
		state->tracing = TRACING_ON;
}

/* Whether a user's hook, which has just run, asked for the call to be left out. */
INLINE bool take_hiding(struct task_state *state)
{
	if (!settings.hides_calls || !state->is_hidden)
		return false;
	state->is_hidden = false;
	return true;
}

INLINE void enter_syscall(const struct pt_regs *regs, int number)
{
	struct task_struct *task;
	struct task_state *state = watched_state(number, &task);

	if (!state)
		return;
	notice_entry(&(struct run){ &state->capture }, task, regs, number);
	if (!control.is_enabled)
		return;
	if (take_hiding(state) || !(state->rule.flags & RULE_SELECTED) || !is_shown(task, state)) {
		state->stage = STAGE_SKIPPED;
		return;
	}

	set_stage(state, STAGE_BUSY);
	if (state->kernel_tid != (__u32)task->pid)
		renumber(state);
	if (settings.has_prefilter) {
		copy_comm(task, &state->capture.record.head);
		if (is_dropped(state, false)) {
			set_stage(state, STAGE_SKIPPED);
			return;
		}
	}
	begin_record(state, task, 0);
	add_stack_at_entry(state);
	capture_instruction(&state->capture, regs);
	start_cpu_clock(task);
	run_plans(state, state->rule.plans[PHASE_ENTRY], PLAN_END);
	hold_entry(state);
}

/* A call that seccomp denied, or that began before the trace did. Returns whether it is shown. */
INLINE bool recover_entry(struct task_state *state, const struct task_struct *task,
			  const struct pt_regs *regs, long result)
{
	int number = syscall_number(regs);

	recognize_call(&(struct run){ &state->capture }, task, regs, number);
	/* A return from a signal handler forgets its number. */
	if (number == -1 || !(state->rule.flags & RULE_SELECTED) || !is_shown(task, state) ||
	    (state->rule.flags & RULE_FORK && !result))
		return false;

	bool is_trapped = task->pending.signal.sig[0] & 1UL << (SIGSYS - 1);
	if (state->kernel_tid != (__u32)task->pid)
		renumber(state);
	begin_record(state, task, CALL_NO_START | (is_trapped ? CALL_NO_RESULT : 0));
	add_stack_at_entry(state);
	capture_instruction(&state->capture, regs);
	return true;
}

/* Returns the plan for the inputs that were not captured at entry. */
INLINE __u32 late_plan(const struct task_state *state, long result)
{
	bool has_no_entry = state->capture.record.head.flags & CALL_NO_START;

	if (!has_no_entry && (settings.can_sleep || !state->capture.has_faulted))
		return PLAN_END;
	if (is_error(result))
		return state->rule.plans[has_no_entry ? PHASE_ENTRY : PHASE_RETRY];
	return state->rule.flags & RULE_EXEC ? PLAN_END : state->rule.plans[PHASE_RETRY];
}

INLINE bool is_filtered_out(const struct task_state *state)
{
	const struct call_record *record = &state->capture.record;

	if (!(record->head.flags & CALL_FIRST) || record->head.flags & CALL_NO_START)
		return false;
	return (settings.only_failures && !is_error(record->result)) ||
	       record->end_time - record->head.time < settings.least_duration ||
	       (settings.has_prefilter && is_dropped(state, true)) ||
	       (settings.hides_calls && record->head.flags & CALL_HIDDEN);
}

/* Under ptrace, only the thread that takes a fatal signal comes back from its call first. */
INLINE bool is_killed_in_call(void)
{
	const struct task_struct *task = bpf_get_current_task_btf();
	int cause = task->signal->group_exit_code & 0x7f;

	return task->pending.signal.sig[0] & 1UL << (SIGKILL - 1) &&
	       (!cause || cause == SIGKILL || task->pid != task->tgid);
}

INLINE long result_of(const struct call_record *record, long result)
{
	if (record->head.abi != ABI_I386)
		return result;
	return is_error((int)result) ? (long)(int)result : (long)(__u32)result;
}

INLINE void finish_call(struct task_state *state, long result)
{
	struct call_record *record = &state->capture.record;
	__u64 off_cpu = time_off_cpu();

	record->result = result = result_of(record, result);
	record->end_time = bpf_ktime_get_ns();
	if (is_filtered_out(state)) {
		if (state->has_new_path)
			forget_paths(state);
		return;
	}
	if (state->rule.flags & RULE_WAITS && !is_error(result))
		record->head.flags |= CALL_AT_END;
	if (settings.mimics_ptrace && is_interruption(result) && is_killed_in_call())
		record->head.flags |= CALL_NO_RESULT;
	if (settings.counts && tally_call(&state->capture, off_cpu))
		return;
	if (off_cpu)
		capture_key(&state->capture, CHUNK_OFF_CPU, off_cpu);

	add_stack_at_exit(state);
	state->capture.registers[REGISTER_RESULT] = result;
	run_plans(state, late_plan(state, result), output_plan(state, result));

	const struct gauge *gauge = send_call(state, CALL_RETURNED);
	if (!gauge)
		abandon_call(state);
	if (settings.holds && (!gauge || needs_brake(gauge->fill)))
		brake(record->head.tid, state->capture.sent_bytes);
}

INLINE void exit_syscall(const struct pt_regs *regs, long result)
{
	struct task_struct *task;
	struct task_state *state = watched_state(syscall_number(regs), &task);

	if (!state)
		return;
	if (state->stage == STAGE_HELD)
		set_stage(state, STAGE_BUSY);
	if (take_hiding(state))
		state->capture.record.head.flags |= CALL_HIDDEN;
	if (state->stage != STAGE_SKIPPED &&
	    (state->stage != STAGE_IDLE || recover_entry(state, task, regs, result)))
		finish_call(state, result);
	set_stage(state, STAGE_IDLE);
}

/*
 * A hook that cannot sleep reads again at exit what was not faulted in at entry. For execve that
 * would be too late, so this runs when the kernel has read the arguments but not yet dropped them.
 */
INLINE void retry_exec_inputs(void)
{
	struct task_state *state = state_of(bpf_get_current_task_btf());

	if (!state || state->stage < STAGE_HELD || !state->capture.has_faulted)
		return;
	set_stage(state, STAGE_BUSY);
	state->capture.record.end_time = bpf_ktime_get_ns();
	run_plans(state, state->rule.plans[PHASE_RETRY], PLAN_END);
	if (state->is_entry_sent)
		set_stage(state, STAGE_SENT);
	else
		hold_entry(state);
}
