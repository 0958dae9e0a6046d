/* Takes up the tasks that already run, and shows the calls in which they are asleep. */
#pragma once

#include "bpf/task_hooks.h"

/* The task's own state is not used, since it may wake at any moment. */
static struct task_state found_state;

LOOP_BODY(step_other_task, const struct run *run)
{
	return plan_step(run);
}

INLINE void show_sleeping_call(struct task_struct *task, const struct task_state *own)
{
	const struct pt_regs *regs = (void *)bpf_task_pt_regs(task);
	struct task_state *state = &found_state;
	struct run run = { &state->capture, task };
	int number = syscall_number(regs);

	if (number == -1 || !(task->__state & TASK_ASLEEP) || task->flags & PF_IO_WORKER)
		return;
	recognize_call(&run, task, regs, number);
	if (!(state->rule.flags & RULE_SELECTED))
		return;

	state->task = own->task;
	identify(own->task, &state->capture.record.head);
	forget_paths(state);
	begin_record(state, task, CALL_NO_START | CALL_FOUND);
	add_stack_of_sleeper(state, &run);
	capture_instruction(&state->capture, regs);
	if (start_plans(state, state->rule.plans[PHASE_ENTRY], PLAN_END))
		REPEAT_UNTIL(step_other_task, &run);
	/* If this is lost, the call still shows when it returns. */
	if (own->stage == STAGE_IDLE && task->__state & TASK_ASLEEP)
		send_call(state, CALL_ENTERED);
}

INLINE void take_up(struct task_struct *task)
{
	if (is_named(task) && adopt(task, TRACING_ON))
		report_start(task, START_FOUND);

	const struct task_state *state = state_of(task);
	if (state && state->stage == STAGE_IDLE && is_shown(task, state))
		show_sleeping_call(task, state);
}

/* Runs in calltap's own main thread. */
INLINE void locate_tracer(void)
{
	__u64 task = bpf_get_current_task(), pid = thread_pid_of(task);
	__u64 fs = WORD_AT(task, task_struct, fs);
	struct tracer *tracer = &control.tracer;

	tracer->kernel_pid = INT_AT(task, task_struct, tgid);
	tracer->pid_level = INT_AT(pid, pid, level);
	tracer->pid_namespace = WORD_AT(upid_at(pid, tracer->pid_level), upid, ns);
	tracer->root_mount = WORD_AT(fs, fs_struct, root.mnt) - FIELD_OFFSET(mount, mnt);
	tracer->root_dentry = WORD_AT(fs, fs_struct, root.dentry);
	tracer->time = bpf_ktime_get_ns();
}
