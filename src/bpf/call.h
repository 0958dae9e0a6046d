/* Builds and sends the records of one call. */
#pragma once

#include "bpf/arch.h"
#include "bpf/names.h"

/* Plans find an io_uring operation's SQE here, where no program has memory. */
#define SUBMISSION_ADDRESS (1ULL << 62)
enum {
	SUBMISSION_SIZE = 64
};

INLINE const struct op *plan_op(__u32 index)
{
	return &plan_ops[index % MOST_OPS];
}

/* As much as a data buffer shows by default. */
struct short_read {
	__u64 words[4];
};

/*
 * A hardened kernel checks any destination but the stack, which doubles the cost of a short copy.
 * It has a frame of its own to keep its callers' small. A global function may not even name a
 * helper that sleeps, where hooks cannot.
 */
static __attribute__((noinline)) long read_by_way_of_stack(struct short_read *to, __u64 size,
							   __u64 address)
{
	struct short_read bounce = { 0 };

	CLAMP(size, sizeof(bounce));
	if (settings.can_sleep ? bpf_copy_from_user(&bounce, size, (void *)address)
			       : bpf_probe_read_user(&bounce, size, (void *)address))
		return -1;
	*to = bounce;
	return 0;
}

INLINE long read_memory(const struct run *run, void *to, __u64 size, __u64 address)
{
	if (run->other_task)
		return bpf_copy_from_user_task(to, size, (void *)address, run->other_task, 0);
	if (run->submission && address >= SUBMISSION_ADDRESS &&
	    address - SUBMISSION_ADDRESS < SUBMISSION_SIZE && size <= SUBMISSION_SIZE)
		return bpf_probe_read_kernel(to, size,
					     run->submission + (address % SUBMISSION_SIZE));
	if (run->hit && run->capture->space == SPACE_KERNEL)
		return bpf_probe_read_kernel(to, size, (void *)address);
	if (!run->hit && !run->submission && size <= sizeof(struct short_read))
		return read_by_way_of_stack(to, size, address);
	if (run->hit ? run->hit == HIT_SLEEPABLE : settings.can_sleep && !run->submission)
		return bpf_copy_from_user(to, size, (void *)address);
	return bpf_probe_read_user(to, size, (void *)address);
}

INLINE long read_string(const struct run *run, void *to, __u64 size, __u64 address)
{
	if (run->hit && run->capture->space == SPACE_KERNEL)
		return bpf_probe_read_kernel_str(to, size, (void *)address);
	return run->other_task ? -1 : bpf_probe_read_user_str(to, size, (void *)address);
}

INLINE long measure_string(void *string, __u64 size)
{
	return bpf_probe_read_kernel_str(string, size, string);
}

/* Sends the record as it stands, and on success makes room for what follows it. */
INLINE struct gauge *send_call(struct task_state *state, __u16 flags)
{
	struct capture *capture = &state->capture;
	__u16 lasting_flags = capture->record.head.flags;
	__u64 used = capture->used;

	if (state->is_broken)
		return 0;
	CLAMP(used, sizeof(capture->chunks));
	capture->record.head.flags = lasting_flags | flags;

	struct gauge *gauge = ring_send(&capture->record.head, sizeof(capture->record) + used);
	if (gauge) {
		lasting_flags &= ~CALL_FIRST;
		capture->sent_bytes += sizeof(capture->record) + used;
		capture->used = 0;
		state->has_new_path = false;
		state->has_sent = true;
	}
	capture->record.head.flags = lasting_flags;
	return gauge;
}

VERIFIED_ONCE int send_call_part(struct task_state *state)
{
	if (!state)
		return false;
	if (state->capture.sent_bytes <= settings.call_budget) {
		if (send_call(state, 0))
			return true;
		state->is_broken = true;
	}
	/* What does not fit may be a path that the cache counts as sent. */
	forget_paths(state);
	return false;
}

INLINE bool send_part(struct capture *capture)
{
	return send_call_part((struct task_state *)capture);
}

/* Sends the entry by itself. If the ring is full it stays held, and loses only its place. */
VERIFIED_ONCE int send_entry(struct task_state *state)
{
	if (state && send_call(state, CALL_ENTERED)) {
		state->capture.record.head.flags |= CALL_AT_END;
		state->is_entry_sent = true;
		state->stage = STAGE_SENT;
	}
	return 0;
}

/* The call will send no more. */
VERIFIED_ONCE int abandon_call(struct task_state *state)
{
	if (!state)
		return 0;
	/* User space reports a call whose entry it has as one whose result was lost. */
	if (!state->is_entry_sent)
		count_loss(false);
	forget_paths(state);
	state->stage = STAGE_IDLE;
	return 0;
}

/* The task will not return from the call that it is in, or did so unseen. */
INLINE void flush_unfinished_call(struct task_state *state)
{
	if (state->stage == STAGE_HELD)
		send_entry(state);
	if (state->stage == STAGE_HELD)
		abandon_call(state);
}

/* Returns whether there is anything to run. One loop runs both plans, so it is verified once. */
INLINE bool start_plans(struct task_state *state, __u32 inputs, __u32 outputs)
{
	bool has_inputs = inputs != PLAN_END;

	if (ONLY_COUNTS)
		return false;
	plan_start(&state->capture, has_inputs ? inputs : outputs,
		   has_inputs ? CHUNK_INPUT : CHUNK_OUTPUT);
	state->following_plan = has_inputs ? outputs : PLAN_END;
	return settings.captures_memory && state->capture.next_op != PLAN_END;
}

INLINE bool plan_step_then_outputs(const struct run *run)
{
	struct task_state *state = (struct task_state *)run->capture;

	if (!plan_step(run))
		return false;
	if (state->following_plan == PLAN_END)
		return true;
	plan_start(run->capture, state->following_plan, CHUNK_OUTPUT);
	state->following_plan = PLAN_END;
	return false;
}

LOOP_BODY(step_own_task, struct capture **capture)
{
	return plan_step_then_outputs(&(struct run){ *capture });
}

INLINE void run_plans(struct task_state *state, __u32 inputs, __u32 outputs)
{
	struct capture *capture = &state->capture;

	if (start_plans(state, inputs, outputs))
		REPEAT_UNTIL(step_own_task, &capture);
}

INLINE __u32 output_plan(const struct task_state *state, long result)
{
	if (is_error(result))
		return state->rule.plans[PHASE_FAILURE];
	return state->rule.plans[PHASE_SUCCESS];
}

INLINE __u64 slot_of(int number)
{
	__u64 slot = (__u32)number < SYSCALL_NUMBERS ? (__u32)number : UNKNOWN_SLOT;

	CLAMP(slot, UNKNOWN_SLOT);
	return slot;
}

INLINE void look_up_rule(struct task_state *state, bool is_compat, __u64 slot)
{
	CLAMP(slot, UNKNOWN_SLOT);
	state->capture.record.slot = slot;
	state->rule = is_compat ? tables.rules[1][slot] : tables.rules[0][slot];
}

/* Turns socketcall or ipc into the call that it stands for, if that one is known. */
INLINE void demultiplex(const struct run *run, bool is_compat)
{
	struct task_state *state = (struct task_state *)run->capture;
	struct call_record *record = &state->capture.record;
	bool is_ipc = state->rule.flags & RULE_IPC;
	__u32 outer_slot = record->slot;
	__u64 subcall = is_ipc ? (__u16)record->arguments[0] : (__u32)record->arguments[0];

	if (subcall >= SUBCALL_NUMBERS)
		return;
	look_up_rule(state, is_compat, (is_ipc ? IPC_BASE : SOCKETCALL_BASE) + subcall);

	__u64 *wide = (__u64 *)state->capture.window;
	const __u32 *narrow = (__u32 *)wide;
	__u64 size = state->rule.argument_count * (is_compat ? sizeof(*narrow) : sizeof(*wide));

	CLAMP(size, WINDOW_SIZE);
	if (!size || (!is_ipc && read_memory(run, wide, size, record->arguments[1]))) {
		look_up_rule(state, is_compat, outer_slot);
	} else if (is_ipc) {
		__u64 version = record->arguments[0] >> 16;

		for (int i = 1; i < SYSCALL_ARGUMENTS; i++)
			record->arguments[i - 1] = record->arguments[i];
		record->arguments[SYSCALL_ARGUMENTS - 1] = version;
	} else {
		for (int i = 0; i < SYSCALL_ARGUMENTS; i++)
			record->arguments[i] = is_compat ? narrow[i] : wide[i];
	}
}

INLINE void note_call(struct task_state *state, const struct pt_regs *regs, bool is_compat,
		      int number)
{
	struct call_record *record = &state->capture.record;

	record->number = number;
	record->head.abi = abi_of(is_compat);
	read_arguments(regs, is_compat, record->arguments);
	look_up_rule(state, is_compat, slot_of(number));
}

/* Notes the call that `regs` describe, and finds its rule. */
INLINE void recognize_call(const struct run *run, const struct task_struct *task,
			   const struct pt_regs *regs, int number)
{
	struct task_state *state = (struct task_state *)run->capture;
	bool is_compat = is_compat_call(task);

	note_call(state, regs, is_compat, number);
	if (!(state->rule.flags & (RULE_SOCKETCALL | RULE_IPC | RULE_STACK)))
		return;
	if (state->rule.flags & RULE_STACK)
		state->capture.record.arguments[0] = stack_pointer(regs);
	else
		demultiplex(run, is_compat);
}

/* Adds a chunk that is all key. */
INLINE void capture_key(struct capture *capture, enum chunk_kind kind, __u64 key)
{
	struct chunk *chunk = begin_chunk(capture, kind, key);

	if (chunk)
		end_chunk(capture, chunk, 0, CHUNK_WHOLE);
}

INLINE void capture_instruction(struct capture *capture, const struct pt_regs *regs)
{
	if (settings.details & DETAIL_INSTRUCTION)
		capture_key(capture, CHUNK_INSTRUCTION, instruction_pointer(regs));
}

INLINE void begin_record(struct task_state *state, const struct task_struct *task, __u16 flags)
{
	struct capture *capture = &state->capture;

	capture->record.head.flags = CALL_FIRST | flags;
	capture->record.head.time = bpf_ktime_get_ns();
	copy_comm(task, &capture->record.head);
	capture->used = 0;
	capture->sent_bytes = 0;
	capture->has_faulted = false;
	state->is_broken = false;
	state->is_entry_sent = false;
	for (int i = 0; i < SYSCALL_ARGUMENTS; i++)
		capture->registers[REGISTER_ARGUMENT + i] = capture->record.arguments[i];
	if (settings.notes_cgroups)
		capture_key(capture, CHUNK_CGROUP, task->cgroups->dfl_cgrp->kn->id);
}
