/* io_uring operations, each traced like a call that begins when submitted and ends at its CQE. */
#pragma once

#include "bpf/stack.h"
#include "bpf/task_hooks.h"

enum {
	IORING_SETUP_SQE128 = 1 << 10,
	IORING_SETUP_NO_SQARRAY = 1 << 16,
	IOSQE_CQE_SKIP_SUCCESS = 1 << 6,
	IORING_OP_POLL_ADD = 6,
	MOST_OPERATIONS = 1 << 15,
};

/* These two are ABI. */
struct submission {
	__u8 opcode;
	__u8 flags;
	__u8 other[30];
	__u64 user_data;
	__u8 rest[24];
};

struct completion {
	__u64 user_data;
	__s32 result;
	/* The upper half says which provided buffer was taken. */
	__u32 flags;
};

struct operation {
	struct task_state state;
	__u64 memory;
	__u64 ring;
	/* Twice, since a load reads ahead. */
	struct submission submission[2];
};

/* By the address of the kernel's request. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__uint(max_entries, MOST_OPERATIONS);
	__type(key, __u64);
	__type(value, struct operation);
} operations SEC(".maps");

static struct operation blank_operation;
static __u32 operation_count;

/* The tracepoint gives the request but not the entry, which is `back` before the queue's head. */
INLINE void read_submission(__u64 ring, __u32 back, struct submission *submission)
{
	__u32 flags = INT_AT(ring, io_ring_ctx, flags);
	__u64 index = (INT_AT(ring, io_ring_ctx, cached_sq_head) - back) &
		      (INT_AT(ring, io_ring_ctx, sq_entries) - 1);

	if (!(flags & IORING_SETUP_NO_SQARRAY))
		index = kernel_int(WORD_AT(ring, io_ring_ctx, sq_array) + index * sizeof(__u32));
	if (flags & IORING_SETUP_SQE128)
		index *= 2;
	bpf_probe_read_kernel(submission, sizeof(*submission),
			      (struct submission *)WORD_AT(ring, io_ring_ctx, sq_sqes) + index);
}

LOOP_BODY(step_operation, struct operation **operation)
{
	return plan_step_then_outputs(&(struct run){ &(*operation)->state.capture,
						     .submission = (*operation)->submission });
}

INLINE void run_operation_plans(struct operation *operation, __u32 inputs, __u32 outputs)
{
	if (start_plans(&operation->state, inputs, outputs))
		REPEAT_UNTIL(step_operation, &operation);
}

/* A request that is used again keeps its number, by which user space knows that its end was missed.
 */
INLINE struct operation *operation_for(__u64 request)
{
	struct operation *operation = bpf_map_lookup_elem(&operations, &request);

	if (operation)
		return operation;
	bpf_map_update_elem(&operations, &request, &blank_operation, BPF_NOEXIST);
	operation = bpf_map_lookup_elem(&operations, &request);
	if (operation)
		operation->state.capture.record.number = __sync_fetch_and_add(&operation_count, 1);
	return operation;
}

INLINE void submit_operation(__u64 request)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *submitter = task->bpf_storage ? state_of(task) : 0;

	if (!submitter || !is_shown(task, submitter)) {
		/* A traced operation that ended with no CQE must not get this one's result. */
		if (bpf_map_lookup_elem(&operations, &request))
			bpf_map_delete_elem(&operations, &request);
		return;
	}
	send_held_entry(task);

	struct operation *operation = operation_for(request);
	if (!operation) {
		count_loss(false);
		return;
	}

	struct task_state *state = &operation->state;
	struct call_record *record = &state->capture.record;
	__u64 ring = WORD_AT(request, io_kiocb, ctx);
	bool is_compat = is_compat_call(task);

	/* In a ring of mixed sizes, a long entry takes two places. */
	read_submission(ring, 1, operation->submission);
	if (operation->submission->user_data != WORD_AT(request, io_kiocb, cqe.user_data))
		read_submission(ring, 2, operation->submission);

	operation->ring = ring;
	operation->memory = WORD_AT(submitter->task, task_struct, mm);
	state->task = submitter->task;
	identify(state->task, &record->head);
	record->head.abi = abi_of(is_compat);
	record->arguments[0] = SUBMISSION_ADDRESS;
	look_up_rule(state, is_compat, RING_OPERATION_SLOT);
	forget_paths(state);
	begin_record(state, task, CALL_RING_OPERATION);
	add_stack(state, 0, false);
	run_operation_plans(operation, state->rule.plans[PHASE_ENTRY], PLAN_END);

	/* Only its failure will be heard of, as a completion by itself. */
	bool is_silent = operation->submission->flags & IOSQE_CQE_SKIP_SUCCESS;
	record->end_time = record->head.time;
	if (!send_call(state, is_silent ? CALL_RETURNED | CALL_NO_RESULT : CALL_ENTERED)) {
		count_loss(false);
		state->is_broken = true;
	}
	if (is_silent)
		bpf_map_delete_elem(&operations, &request);
}

/* One of a multishot operation's many, or that of an operation whose submission was not seen. */
INLINE void send_lone_completion(const struct completion *completion)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *state = task->bpf_storage ? state_of(task) : 0;
	struct call_record record = {
		.head.flags = CALL_FIRST | CALL_RETURNED | CALL_NO_START | CALL_RING_OPERATION,
		.result = completion->result,
		.slot = RING_COMPLETION_SLOT,
		.arguments = { completion->user_data, (__u16)completion->flags,
			       completion->flags >> 16 },
	};

	if (!state || !is_shown(task, state) ||
	    !(tables.rules[0][RING_COMPLETION_SLOT].flags & RULE_SELECTED))
		return;
	send_held_entry(task);
	begin_notice(task, state, &record.head);
	record.end_time = record.head.time;
	record.number = __sync_fetch_and_add(&operation_count, 1);
	if (!ring_send(&record.head, sizeof(record)))
		count_loss(false);
}

/* The kernel also uses a request again for what is never submitted, such as a malformed entry. */
INLINE bool is_completion_of(const struct operation *operation, __u64 request,
			     const struct completion *completion)
{
	/* A poll can be given new user data while it waits. */
	return operation->ring == WORD_AT(request, io_kiocb, ctx) &&
	       (operation->submission->user_data == completion->user_data ||
		operation->submission->opcode == IORING_OP_POLL_ADD);
}

/* This can run in any task, or in an interrupt. */
INLINE void complete_operation(__u64 request, const struct completion *completion)
{
	struct operation *operation = bpf_map_lookup_elem(&operations, &request);

	if (!operation || !is_completion_of(operation, request, completion)) {
		send_lone_completion(completion);
		return;
	}

	struct task_state *state = &operation->state;
	struct call_record *record = &state->capture.record;

	send_held_entry(bpf_get_current_task_btf());
	record->head.flags |= CALL_AT_END;
	record->end_time = bpf_ktime_get_ns();
	record->result = completion->result;
	record->arguments[1] = (__u16)completion->flags;
	record->arguments[2] = completion->flags >> 16;
	state->capture.registers[REGISTER_RESULT] = record->result;
	state->task = bpf_get_current_task();
	if (operation->memory == WORD_AT(state->task, task_struct, mm))
		run_operation_plans(operation,
				    state->capture.has_faulted ? state->rule.plans[PHASE_RETRY]
							       : PLAN_END,
				    output_plan(state, record->result));
	send_call(state, CALL_RETURNED);
	bpf_map_delete_elem(&operations, &request);
}
