/* Adds to an event what its stack is unwound from: registers, and parts of the stack's memory. */
#pragma once

#include "bpf/mappings.h"

enum {
#if defined(__TARGET_ARCH_x86_64)
	/* A function may keep registers below the stack pointer. */
	RED_ZONE = 128,
#else
	RED_ZONE = 0,
#endif
#if defined(__TARGET_ARCH_s390x)
	FRAME_RECORD_SIZE = 128,
#else
	FRAME_RECORD_SIZE = 16,
#endif
	/* Enough to leave a syscall's wrapper, or a function that has yet to set its frame pointer.
	 */
	TOP_OF_STACK = 256,
	KERNEL_PIECES = 2,
	LINK_REGISTER = 30,
};

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct return_instance {
	unsigned long stack, orig_ret_vaddr;
	struct return_instance *next;
};

struct uprobe_task {
	struct return_instance *return_instances;
};

struct task_struct___probed {
	struct uprobe_task *utask;
};

#pragma clang attribute pop

/* No plan runs meanwhile, so the copy keeps its place where a plan keeps its window. */
struct stack_copy {
	__u64 next, end;
	/* The next frame record, or 0. */
	__u64 frame;
	__u32 frames_left;
	__u8 is_32_bit;
	__u8 is_contiguous;
};

INLINE struct stack_copy *copy_of(struct capture *capture)
{
	return (struct stack_copy *)capture->window;
}

/* It faults nothing in: a page that the program never touched holds no frame. */
INLINE bool read_stack(void *other_task, void *to, __u64 size, __u64 address)
{
	return !(other_task ? bpf_copy_from_user_task(to, size, (void *)address, other_task, 0)
			    : bpf_probe_read_user(to, size, (void *)address));
}

INLINE void copy_stack_piece(struct capture *capture, struct chunk *chunk, void *other_task)
{
	struct stack_copy *copy = copy_of(capture);
	__u64 size = operate(OP_MIN, copy->end - copy->next, rest_of_page(copy->next));

	CLAMP(size, PIECE_SIZE);
	chunk->key = copy->next;
	chunk->kind = copy->is_contiguous ? CHUNK_MORE : CHUNK_STACK;
	copy->is_contiguous = read_stack(other_task, chunk->bytes, size, copy->next);
	if (copy->is_contiguous)
		end_chunk(capture, chunk, size, CHUNK_WHOLE);
	copy->next += size;
}

INLINE void copy_frame_record(struct capture *capture, struct chunk *chunk, void *other_task)
{
	struct stack_copy *copy = copy_of(capture);
	__u64 frame = copy->frame;

	copy->frame = 0;
	if (!read_stack(other_task, chunk->bytes, FRAME_RECORD_SIZE, frame))
		return;
	end_chunk(capture, chunk, FRAME_RECORD_SIZE, CHUNK_WHOLE);

	__u64 outer = copy->is_32_bit ? *(__u32 *)chunk->bytes : *(__u64 *)chunk->bytes;
	if (outer > frame && --copy->frames_left &&
	    capture->sent_bytes < settings.stacks.most_bytes)
		copy->frame = outer;
}

/* Returns whether the copy is done. */
INLINE bool copy_stack_step(struct capture *capture, void *other_task)
{
	const struct stack_copy *copy = copy_of(capture);
	struct chunk *chunk = begin_chunk(capture, CHUNK_STACK, copy->frame);

	if (!chunk)
		return true;
	if (copy->next < copy->end)
		copy_stack_piece(capture, chunk, other_task);
	else if (settings.stacks.method == STACK_FRAME_POINTERS)
		copy_frame_record(capture, chunk, other_task);
	return copy->next >= copy->end && !copy->frame;
}

/* The arguments and the environment, which lie above the first frame, are left out. */
INLINE __u64 end_of_frames(__u64 mm, __u64 sp)
{
	__u64 end = WORD_AT(vma_at(mm, sp), vm_area_struct, vm_end) ?: -1;
	__u64 first_frame = WORD_AT(mm, mm_struct, start_stack);

	if (first_frame >= sp)
		end = operate(OP_MIN, end, first_frame);
	return operate(OP_MIN, end, sp + settings.stacks.most_bytes);
}

/* Returns 0 for a task that has no user stack, as between two programs or near its end. */
INLINE __u64 user_memory_of(const struct task_state *state)
{
	__u64 mm = WORD_AT(state->task, task_struct, mm);

	if (INT_AT(state->task, task_struct, flags) & (PF_KTHREAD | PF_IO_WORKER))
		return 0;
	return WORD_AT(mm, mm_struct, start_code) ? mm : 0;
}

VERIFIED_ONCE int capture_probed_returns(struct task_state *state)
{
	if (!WANTS_STACKS || !state ||
	    !bpf_core_field_exists(((struct task_struct___probed *)0)->utask))
		return 0;

	__u64 instance = WORD_AT(WORD_AT(state->task, task_struct___probed, utask), uprobe_task,
				 return_instances);
	struct chunk *chunk = instance ? begin_chunk(&state->capture, CHUNK_PROBED_RETURNS, 0) : 0;
	__u32 count = 0;

	if (!chunk)
		return 0;
#pragma nounroll
	for (; instance && count < PIECE_SIZE / sizeof(struct probed_return); count++) {
		((struct probed_return *)chunk->bytes)[count] =
			(struct probed_return){ WORD_AT(instance, return_instance, stack),
						WORD_AT(instance, return_instance,
							orig_ret_vaddr) };
		instance = WORD_AT(instance, return_instance, next);
	}
	end_chunk(&state->capture, chunk, count * sizeof(struct probed_return), CHUNK_WHOLE);
	return 0;
}

/* Adds the registers, and returns whether there is memory to copy. */
VERIFIED_ONCE int begin_user_stack(struct task_state *state, __u64 registers)
{
	if (!WANTS_STACKS || !state)
		return false;

	__u64 mm = user_memory_of(state);
	struct stack_copy *copy = copy_of(&state->capture);
	struct chunk *chunk =
		mm ? begin_chunk(&state->capture, CHUNK_REGISTERS, state->stack_flags) : 0;

	if (!chunk ||
	    bpf_probe_read_kernel(chunk->bytes, SAVED_WORDS * sizeof(__u64), (void *)registers))
		return false;
	end_chunk(&state->capture, chunk, SAVED_WORDS * sizeof(__u64), CHUNK_WHOLE);

	const __u64 *saved = (__u64 *)chunk->bytes;
	__u64 sp = saved[SAVED_SP];
	/* Code without frame pointers keeps anything there, and a read that faults is slow. */
	__u64 frame = saved[SAVED_FP] >= sp ? saved[SAVED_FP] : 0;

	if (settings.stacks.method == STACK_DWARF)
		*copy = (struct stack_copy){ sp - RED_ZONE, end_of_frames(mm, sp) };
	else
		*copy = (struct stack_copy){ sp - RED_ZONE / 2, sp + TOP_OF_STACK, frame,
					     settings.stacks.most_frames, runs_32_bit_code(saved) };
	state->capture.window_end = 0;
	capture_probed_returns(state);
	return true;
}

LOOP_BODY(step_own_stack, struct capture **capture)
{
	return copy_stack_step(*capture, 0);
}

LOOP_BODY(step_other_stack, const struct run *run)
{
	return copy_stack_step(run->capture, run->other_task);
}

INLINE __u64 registers_of(struct task_struct *task)
{
	return address_of((void *)bpf_task_pt_regs(task));
}

VERIFIED_ONCE int capture_user_stack(struct task_state *state)
{
	if (!WANTS_STACKS || !state)
		return 0;

	struct capture *capture = &state->capture;
	if (begin_user_stack(state, registers_of(bpf_get_current_task_btf())))
		REPEAT_UNTIL(step_own_stack, &capture);
	return 0;
}

/* `origin` is a task, or else the program's context. */
INLINE void capture_kernel_stack(struct capture *capture, void *origin, bool is_task)
{
#pragma unroll
	for (int piece = 0; piece < KERNEL_PIECES; piece++) {
		struct chunk *chunk =
			begin_chunk(capture, piece ? CHUNK_MORE : CHUNK_KERNEL_STACK, 0);
		__u64 skipped = piece * PIECE_SIZE / sizeof(__u64);

		if (!chunk)
			return;
#if defined(__TARGET_ARCH_aarch64)
		/* At a function's entry, only its link register knows the caller. */
		if (!piece && !is_task)
			bpf_probe_read_kernel(&chunk->key, sizeof(chunk->key),
					      origin + LINK_REGISTER * sizeof(__u64));
#endif

		long size = is_task ? bpf_get_task_stack(origin, chunk->bytes, PIECE_SIZE, skipped)
				    : bpf_get_stack(origin, chunk->bytes, PIECE_SIZE, skipped);
		end_chunk(capture, chunk, size > 0 ? size : 0,
			  size == PIECE_SIZE ? CHUNK_CUT : CHUNK_WHOLE);
		if (size < PIECE_SIZE)
			return;
	}
}

/* The event's time is taken again, so that it stands behind the mappings that it depends on. */
INLINE void prepare_stack(struct task_state *state)
{
	struct call_record *record = &state->capture.record;
	__u64 mm = user_memory_of(state);
	/* The only chunk so far, whose room a scan borrows. */
	__u64 cgroup = ((struct chunk *)state->capture.chunks)->key;

	state->stack_flags = mm && describe_mappings(state, mm) ? 0 : STACK_UNMAPPED;
	if (settings.notes_cgroups) {
		state->capture.used = 0;
		capture_key(&state->capture, CHUNK_CGROUP, cgroup);
	}
	record->end_time = record->head.time = bpf_ktime_get_ns();
}

INLINE void capture_call_stack(struct task_state *state)
{
	if (settings.stacks.has_kernel_frames_in_calls)
		capture_kernel_stack(&state->capture, bpf_get_current_task_btf(), true);
	capture_user_stack(state);
}

/* The rest are called right after begin_record(), unless they say otherwise. */

/* If only failures are wanted, most calls need no stack, and one that fails has it still. */
INLINE void add_stack_at_entry(struct task_state *state)
{
	if (!WANTS_STACKS || settings.counts)
		return;
	prepare_stack(state);
	if (settings.only_failures)
		return;
	capture_call_stack(state);
	/* The copy is no part of the call's duration. */
	state->capture.record.head.time = bpf_ktime_get_ns();
}

/* Before the outputs are captured. */
INLINE void add_stack_at_exit(struct task_state *state)
{
	if (WANTS_STACKS && settings.only_failures)
		capture_call_stack(state);
}

/* For a point or an io_uring operation. `context` is the program's. */
INLINE void add_stack(struct task_state *hit, void *context, bool is_in_kernel)
{
	if (!WANTS_STACKS)
		return;
	prepare_stack(hit);
	if (is_in_kernel)
		capture_kernel_stack(&hit->capture, context, false);
	capture_user_stack(hit);
}

INLINE void add_stack_of_sleeper(struct task_state *state, const struct run *run)
{
	if (!WANTS_STACKS)
		return;
	prepare_stack(state);
	if (settings.stacks.has_kernel_frames_in_calls)
		capture_kernel_stack(&state->capture, run->other_task, true);
	if (begin_user_stack(state, registers_of(run->other_task)))
		REPEAT_UNTIL(step_other_stack, (void *)run);
}

/* Sends the stack ahead of a signal's record, as parts of a call. Returns whether it did. */
INLINE bool send_signal_stack(struct task_struct *task)
{
	struct task_state *state = WANTS_STACKS ? state_of(task) : 0;

	if (!state || state->stage > STAGE_SKIPPED || !is_shown(task, state))
		return false;
	if (state->kernel_tid != (__u32)task->pid)
		renumber(state);
	begin_record(state, task, 0);
	prepare_stack(state);
	capture_user_stack(state);
	return send_call(state, 0);
}
