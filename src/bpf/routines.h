/*
 * calltap's part in a user's program. A routine is never loaded as it stands: libbpf binds it to
 * this object's maps, and src/program adds the instructions to each program that calls it.
 */
#pragma once

#include "bpf/points.h"
#include "bpf/syscall_hooks.h"
#include "wire/program.h"

#define ROUTINE SEC("?routine") int

enum {
	/* bpf_snprintf() cuts a string at this size, and does not say so. */
	TEXT_SIZE = 512,
	/* A hook can interrupt another that is printing. */
	DEEPEST_PRINT = 3,
};

struct printed_line {
	struct call_record record;
	__u8 chunk[CHUNK_SPACE(TEXT_SIZE)];
};

struct printed_lines {
	__u64 depth;
	struct printed_line each[DEEPEST_PRINT];
};

struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, struct printed_lines);
} printed_lines SEC(".maps");

ROUTINE is_target(void)
{
	struct task_struct *task = bpf_get_current_task_btf();

	stay_on_task_stack(0);
	return is_hit_wanted(task, task->bpf_storage ? state_of(task) : 0);
}

ROUTINE keep_user_hit(void *registers)
{
	hit_in_user(registers);
	return 0;
}

ROUTINE keep_kernel_hit(void *context)
{
	hit_in_kernel(context, context);
	return 0;
}

INLINE bool is_hooked(const struct task_struct *task, const struct task_state *state, __u32 hook)
{
	const struct call_record *record = &state->capture.record;
	bool is_compat = record->head.abi != abi_of(false);
	__u64 slot = record->slot;

	CLAMP(slot, UNKNOWN_SLOT);
	return (is_compat ? tables.syscall_hooks[1] : tables.syscall_hooks[0])[slot] >> hook & 1 &&
	       is_shown(task, state);
}

INLINE void pass_call(const struct task_state *state, struct hooked_call *call, int first_value)
{
	*call = (struct hooked_call){ .number = state->capture.record.number };
	for (int i = 0; i < SYSCALL_ARGUMENTS; i++)
		call->values[first_value + i] = state->capture.record.arguments[i];
}

/* These two run before calltap's own hooks, and return whether the user's hook is to run. */
ROUTINE begin_enter_hook(struct hooked_call *call, __u32 hook, int number)
{
	struct task_struct *task;
	struct task_state *state = watched_state(number, &task);

	stay_on_task_stack(0);
	if (!state)
		return false;
	state->capture.space = SPACE_USER;
	notice_entry(&(struct run){ &state->capture, .hit = HIT_ATOMIC }, task,
		     (void *)bpf_task_pt_regs(task), number);
	if (!is_hooked(task, state, hook))
		return false;
	pass_call(state, call, 0);
	return true;
}

ROUTINE begin_exit_hook(struct hooked_call *call, __u32 hook, long result)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *state = task->bpf_storage ? state_of(task) : 0;

	stay_on_task_stack(0);
	if (!state || state->stage == STAGE_IDLE || !is_hooked(task, state, hook))
		return false;
	pass_call(state, call, 1);
	call->values[0] = result_of(&state->capture.record, result);
	return true;
}

ROUTINE hide_syscall(void)
{
	struct task_state *state = state_of(bpf_get_current_task_btf());

	if (state)
		state->is_hidden = true;
	return 0;
}

/* `length` counts the NUL. Returns whether the task should slow down. */
VERIFIED_ONCE int send_line(struct printed_line *line, long length)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (!line)
		return false;

	struct chunk *chunk = (struct chunk *)line->chunk;
	__u64 size = length - 1;

	CLAMP(size, TEXT_SIZE - 1);
	if (size == TEXT_SIZE - 1)
		__builtin_memset(chunk->bytes + TEXT_SIZE - 4, '.', 3);
	*chunk = (struct chunk){ .size = size, .kind = CHUNK_VALUE };
	send_held_entry(task);
	identify_current(&line->record.head);
	copy_comm(task, &line->record.head);
	line->record.head.kind = RECORD_POINT;
	line->record.head.abi = abi_of(false);
	line->record.head.flags = CALL_FIRST | CALL_RETURNED;
	line->record.head.time = line->record.end_time = bpf_ktime_get_ns();
	line->record.slot = settings.print_site;
	size = sizeof(line->record) + CHUNK_SPACE(size);
	CLAMP(size, sizeof(*line));
	return after_hit(ring_send(&line->record.head, size));
}

/* Returns the id of the thread if it should slow down, and otherwise 0. */
INLINE __u32 print(const char *format, __u64 *values, __u32 size)
{
	struct printed_lines *lines = bpf_task_storage_get(
		&printed_lines, bpf_get_current_task_btf(), 0, BPF_LOCAL_STORAGE_GET_F_CREATE);
	__u64 depth = lines ? lines->depth : DEEPEST_PRINT;

	if (depth >= DEEPEST_PRINT)
		return count_loss(false);
	CLAMP(depth, DEEPEST_PRINT - 1);

	struct printed_line *line = &lines->each[depth];
	__u32 slow_thread = 0;

	*(volatile __u64 *)&lines->depth = depth + 1;

	long length = bpf_snprintf((char *)line->chunk + sizeof(struct chunk), TEXT_SIZE, format,
				   values, size);
	if (length <= 0)
		count_loss(false);
	else if (send_line(line, length))
		slow_thread = line->record.head.tid;
	*(volatile __u64 *)&lines->depth = depth;
	return slow_thread;
}

ROUTINE print_in_task(const char *format, __u64 *values, __u32 size)
{
	__u32 slow_thread = print(format, values, size);

	return slow_thread ? brake(slow_thread, 0) : 0;
}

/* The kernel may hold any lock here, so the task cannot be braked. */
ROUTINE print_in_kernel(const char *format, __u64 *values, __u32 size)
{
	__u32 slow_thread = print(format, values, size);

	if (slow_thread && control.is_holding)
		ask_to_be_held(slow_thread);
	return 0;
}
