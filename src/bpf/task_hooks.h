/* What happens to a task besides its calls: sleeping, signals and its end. */
#pragma once

#include "bpf/call.h"
#include "bpf/stack.h"

enum {
	/* Stand-ins for a siginfo, and the codes that the kernel turns them into. */
	SEND_SIG_NOINFO = 0,
	SEND_SIG_PRIV = 1,
	SI_USER = 0,
	SI_KERNEL = 0x80,
	/* What signal_generate says became of a signal. */
	SIGNAL_DELIVERED = 0,
	SIGNAL_IGNORED = 1,
};

/* Keeps a CPU's records in order of time, and shows a call that blocks. */
INLINE void send_held_entry(struct task_struct *task)
{
	struct task_state *state = !settings.counts && task->bpf_storage ? state_of(task) : 0;

	if (state && state->stage == STAGE_HELD)
		send_entry(state);
}

INLINE void begin_notice(const struct task_struct *task, const struct task_state *state,
			 struct record *record)
{
	record->abi = abi_of(false);
	record->time = bpf_ktime_get_ns();
	identify(state->task, record);
	copy_comm(task, record);
}

INLINE void report_start(struct task_struct *task, enum start_flag flags)
{
	const struct task_state *state = settings.mimics_ptrace ? state_of(task) : 0;
	struct record record = { .kind = RECORD_START, .flags = flags };

	if (!state || state->is_io_thread)
		return;
	if (state->tracing == TRACING_FROM_EXEC)
		record.flags |= START_COMMAND;
	begin_notice(task, state, &record);
	send_notice(&record, sizeof(record));
}

INLINE void start_task(struct task_struct *parent, struct task_struct *child)
{
	if (!follow_child(parent, child) || !settings.mimics_ptrace)
		return;
	/* The call that made it comes first. */
	send_held_entry(parent);
	report_start(child, 0);
}

struct signal_with_sender {
	struct signal_record record;
	/* A struct chunk and its bytes. */
	__u64 sender[CHUNK_SPACE(COMM_SIZE) / sizeof(__u64)];
};

/* Returns how much of `sender` is to be sent. */
INLINE __u64 name_sender(const struct task_state *state, struct signal_with_sender *signal)
{
	struct chunk *chunk = (struct chunk *)signal->sender;
	__u32 pid = signal->record.info.sender_pid;
	__u64 sender =
		settings.details & DETAIL_RESULT_PIDS && pid ? find_task(state->task, pid) : 0;

	if (!sender)
		return 0;

	long size = bpf_probe_read_kernel_str(chunk->bytes, COMM_SIZE,
					      (void *)sender + FIELD_OFFSET(task_struct, comm));
	if (size <= 0)
		return 0;
	*chunk = (struct chunk){ pid, size - 1, CHUNK_COMM, CHUNK_WHOLE };

	__u64 space = CHUNK_SPACE(size - 1);
	CLAMP(space, sizeof(signal->sender));
	return space;
}

INLINE void send_signal(struct task_struct *task, int number, __u64 info, enum signal_flag flags)
{
	struct task_state *state = state_of(task);
	struct signal_with_sender signal = { .record.head = { RECORD_SIGNAL, .flags = flags } };
	struct signal_record *record = &signal.record;

	if (!state || !is_shown(task, state))
		return;
	begin_notice(task, state, &record->head);
	if (info == SEND_SIG_PRIV) {
		record->info.code = SI_KERNEL;
	} else if (info == SEND_SIG_NOINFO) {
		record->info.code = SI_USER;
		record->info.sender_pid = visible_number(
			thread_pid_of(WORD_AT(bpf_get_current_task(), task_struct, group_leader)));
		record->info.sender_uid = (__u32)bpf_get_current_uid_gid();
	} else {
		bpf_probe_read_kernel(record->info.bytes, SIGINFO_SIZE, (void *)info);
	}
	record->info.number = number;
	/* The saved registers of a task that runs on another CPU are out of date. */
	if (settings.details & DETAIL_INSTRUCTION &&
	    (state->task == bpf_get_current_task() || state->stage >= STAGE_BUSY))
		record->instruction = instruction_pointer((void *)bpf_task_pt_regs(task));
	send_notice(&record->head, sizeof(*record) + name_sender(state, &signal));
}

/*
 * Without ptrace, an ignored signal is never delivered, and a fatal one is delivered as a bare
 * SIGKILL. Those two kinds are reported here, as they are sent, and the rest on delivery.
 */
INLINE void generate_signal(int number, __u64 info, struct task_struct *target, int outcome)
{
	bool is_dying = target->signal->flags & SIGNAL_GROUP_EXIT;

	if ((__u32)target->tgid == control.command_kernel_pid)
		control.command_signalled[(__u32)number % SIGNAL_COUNT] = bpf_ktime_get_ns();
	if (settings.counts || !target->bpf_storage ||
	    (is_dying ? outcome != SIGNAL_DELIVERED : outcome != SIGNAL_IGNORED))
		return;
	/* The sender's call comes first. */
	send_held_entry(bpf_get_current_task_btf());
	send_signal(target, number, info, 0);
}

INLINE void deliver_signal(int number, __u64 info, const struct k_sigaction *action)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (number == SIGKILL)
		return;

	enum signal_flag flags = send_signal_stack(task) ? SIGNAL_WITH_STACK : 0;
	send_signal(task, number, info, flags | (action->sa.sa_handler ? 0 : SIGNAL_UNHANDLED));
}

/* SECCOMP_RET_KILL_THREAD ends a thread between the two syscall hooks. */
INLINE void recover_killed_call(struct task_struct *task, struct task_state *state)
{
	const struct pt_regs *regs = (void *)bpf_task_pt_regs(task);
	bool is_compat = is_compat_call(task);

	note_call(state, regs, is_compat, syscall_number(regs));
	if (state->rule.flags & RULE_SELECTED && is_shown(task, state)) {
		begin_record(state, task, CALL_NO_START);
		state->stage = STAGE_HELD;
	}
}

INLINE void report_end(struct task_struct *task, struct task_state *state)
{
	struct exit_record record = { .head.kind = RECORD_EXIT };
	const struct signal_struct *signal = task->signal;
	bool is_group_exit = signal->flags & SIGNAL_GROUP_EXIT;
	/* A thread that joins it may be woken before this hook, and have ended the process. */
	bool is_killed_alone = task->exit_code == SIGSYS &&
			       !(is_group_exit && (signal->group_exit_code & 0x7f) == SIGSYS);

	record.status = task->exit_code;
	if (is_killed_alone && state->stage == STAGE_IDLE)
		recover_killed_call(task, state);
	flush_unfinished_call(state);
	if (state->stage == STAGE_SENT)
		record.head.flags |= EXIT_IN_CALL;
	if (state->kernel_tid != (__u32)task->pid)
		renumber(state);

	if (is_group_exit && !is_killed_alone) {
		record.status = signal->group_exit_code;
	} else if (signal->group_exec_task && task->pid == task->tgid) {
		record.head.flags |= EXIT_SUPERSEDED;
		record.successor = visible_number(
			thread_pid_of(WORD_AT(WORD_AT(state->task, task_struct, signal),
					      signal_struct, group_exec_task)));
	}
	if (state->is_io_thread || !is_shown(task, state))
		record.head.flags |= EXIT_QUIET;
	begin_notice(task, state, &record.head);
	send_notice(&record.head, sizeof(record));
}

INLINE void end_task(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_state *state = task->bpf_storage ? state_of(task) : 0;

	if (!state || state->tracing < TRACING_FROM_EXEC)
		return;
	if (!settings.hides_exits || state->has_sent)
		report_end(task, state);
	state->tracing = state->tracing == TRACING_ON ? TRACING_ENDED : TRACING_OFF;
	stop_counting(state);
}
