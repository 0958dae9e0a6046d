/* The entry points. src/live/handlers.c chooses among them by what the kernel can do. */
#include "bpf/attach.h"
#include "bpf/io_uring.h"
#include "bpf/points.h"
#include "bpf/routines.h"
#include "bpf/syscall_hooks.h"
#include "bpf/task_hooks.h"

char LICENSE[] SEC("license") = "Dual BSD/GPL";

/* src/live/verifier.c loads these. One with no target is attached to what calltap chooses. */
#define HOOK(section) SEC("hook/" section)

/* A classic tracepoint's program that returns 0 hides the event from other listeners. */
enum {
	KEEP_EVENT = 1
};

INLINE const struct pt_regs *current_regs(void)
{
	return (void *)bpf_task_pt_regs(bpf_get_current_task_btf());
}

HOOK("tp_btf/sys_enter")
int on_enter(const __u64 *arguments)
{
	enter_syscall((void *)arguments[0], (int)arguments[1]);
	return 0;
}

HOOK("tp_btf/sys_exit")
int on_return(const __u64 *arguments)
{
	exit_syscall((void *)arguments[0], (long)arguments[1]);
	return 0;
}

HOOK("tp_btf/sys_exit")
int on_mapping(const __u64 *arguments)
{
	watch_mappings(arguments[1]);
	return 0;
}

HOOK("tp_btf/sched_process_exit")
int on_task_end(void)
{
	end_task();
	return 0;
}

/* For kernels that skip a raw hook while another task is preempted inside it. */

HOOK("tracepoint/raw_syscalls:sys_enter")
int classic_enter(void)
{
	const struct pt_regs *regs = current_regs();

	enter_syscall(regs, syscall_number(regs));
	return KEEP_EVENT;
}

HOOK("tracepoint/raw_syscalls:sys_exit")
int classic_return(const struct trace_event_raw_sys_exit *event)
{
	exit_syscall(current_regs(), event->ret);
	return KEEP_EVENT;
}

HOOK("tracepoint/raw_syscalls:sys_exit")
int classic_mapping(const struct trace_event_raw_sys_exit *event)
{
	watch_mappings(event->ret);
	return KEEP_EVENT;
}

HOOK("tracepoint/sched:sched_process_exit")
int classic_task_end(void)
{
	end_task();
	return KEEP_EVENT;
}

/*
 * This one runs with interrupts off, so it makes up for any skip of on_fork. It also sees
 * io_uring's threads, which start with no fork event.
 */
HOOK("tp_btf/sched_wakeup_new")
int on_first_wakeup(const __u64 *arguments)
{
	start_task(bpf_get_current_task_btf(), (void *)arguments[0]);
	return 0;
}

HOOK("tp_btf/sched_process_fork")
int on_fork(const __u64 *arguments)
{
	start_task((void *)arguments[0], (void *)arguments[1]);
	return 0;
}

HOOK("tp_btf/sched_switch")
int on_switch(const __u64 *arguments)
{
	send_held_entry((void *)arguments[1]);
	time_switch((void *)arguments[1], (void *)arguments[2]);
	return 0;
}

HOOK("tp_btf/signal_generate")
int on_signal_sent(const __u64 *arguments)
{
	generate_signal((int)arguments[0], address_of((void *)arguments[1]), (void *)arguments[2],
			(int)arguments[4]);
	return 0;
}

HOOK("tp_btf/signal_deliver")
int on_signal(const __u64 *arguments)
{
	deliver_signal((int)arguments[0], address_of((void *)arguments[1]), (void *)arguments[2]);
	return 0;
}

HOOK("tp_btf/sched_prepare_exec")
int on_exec(void)
{
	retry_exec_inputs();
	return 0;
}

/* The same point, before Linux 6.10 gave it a tracepoint. */
HOOK("kprobe/begin_new_exec")
int probed_exec(void)
{
	retry_exec_inputs();
	return 0;
}

/* Its tracepoint's name depends on the kernel. */
HOOK("raw_tp/")
int on_submission(const __u64 *arguments)
{
	submit_operation(arguments[0]);
	return 0;
}

HOOK("raw_tp/io_uring_complete")
int on_completion(const __u64 *arguments)
{
	struct completion completion;

	if (settings.is_cqe_in_arguments)
		completion = (struct completion){ arguments[2], (__s32)arguments[3], arguments[4] };
	else
		bpf_probe_read_kernel(&completion, sizeof(completion), (void *)arguments[2]);
	complete_operation(arguments[1], &completion);
	return 0;
}

HOOK("uprobe.s/")
int on_uprobe(void *registers)
{
	hit_in_user(registers);
	return 0;
}

HOOK("kprobe/")
int on_kprobe(void *registers)
{
	hit_in_kernel(registers, registers);
	return 0;
}

HOOK("tracepoint/")
int on_tracepoint(void *record)
{
	hit_in_kernel(record, record);
	return KEEP_EVENT;
}

HOOK("perf_event/")
int on_fault(__u64 *sample)
{
	struct fault fault = { sample[SAMPLE_ADDRESS], sample[SAMPLE_INSTRUCTION] };

	hit_in_kernel(sample, &fault);
	return 0;
}

/* What the kernel really passes begins with the address of the registers. */
HOOK("perf_event/")
int on_breakpoint(void *sample)
{
	void *registers = 0;

	bpf_probe_read_kernel(&registers, sizeof(registers), sample);
	hit_in_kernel(sample, registers);
	return 0;
}

HOOK("tp_btf/sched_process_exec")
int on_new_program(void)
{
	start_at_exec();
	return 0;
}

HOOK("iter.s/task")
int each_task(const struct bpf_iter__task *iteration)
{
	struct task_struct *task = iteration->task;

	if (task)
		take_up(task);
	return 0;
}

/* Writes the pid of each task that is traced. */
HOOK("iter/task")
int list_traced(const struct bpf_iter__task *iteration)
{
	struct task_struct *task = iteration->task;
	const struct task_state *state = task ? state_of(task) : 0;
	__u32 pid = state && state->is_live ? state->capture.record.head.pid : 0;

	if (pid)
		bpf_seq_write(iteration->meta->seq, &pid, sizeof(pid));
	return 0;
}

HOOK("raw_tp/")
int find_tracer(void)
{
	locate_tracer();
	return 0;
}
