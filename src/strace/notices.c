/*
 * Signals and the ends of tasks, in strace's order.
 *
 * ptrace reports three things later than the kernel's hooks do, and those are held back here: a
 * signal that is sent during a call, the end of a leader whose threads live on, and the return
 * from an execve that a thread makes in its leader's place.
 */
#include <signal.h>
#include <sys/param.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/memory.h"
#include "output/print.h"
#include "strace/lines.h"

enum {
	/* A call that a signal has not ended by then is not going to be ended by it. */
	LONGEST_HOLD_MS = 100
};

static void hold(struct task *task, const struct event *event)
{
	task->held_record.size = 0;
	buffer_append(&task->held_record, event->record, event->size);
	task->held = *event;
	task->held.record = (const struct record *)task->held_record.bytes;
}

static struct record *held_record(const struct task *task, enum record_kind kind)
{
	struct record *record =
		task && task->held.record ? (struct record *)task->held_record.bytes : NULL;

	return record && record->kind == kind ? record : NULL;
}

/* Its record lasts until the task holds another. */
static struct event release(struct task *task)
{
	struct event event = task->held;

	task->held.record = NULL;
	return event;
}

static bool shows_signal(const struct lines *lines, int number)
{
	return !(lines->options.hidden_signals >> ((unsigned)number - 1) % 64 & 1);
}

static void print_stop(struct lines *lines, struct task *task, const struct event *event,
		       int number)
{
	begin_line(lines, task, event, event->record->time);
	PRINT_LITERAL(lines->out, "--- stopped by ");
	print_signal_name(lines->out, event, number);
	PRINT_LITERAL(lines->out, " ---");
	end_line(lines);
}

static void print_signal(struct lines *lines, struct task *task, const struct event *event)
{
	int number = signal_number(event);
	bool stops =
		number == SIGSTOP || number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
	struct buffer *out = lines->out;

	begin_line(lines, task, event, event->record->time);
	PRINT_LITERAL(out, "--- ");
	print_signal_name(out, event, number);
	buffer_append_char(out, ' ');
	renderer_load(&lines->renderer, event);
	render_siginfo(&lines->renderer);
	PRINT_LITERAL(out, " ---");
	end_line(lines);
	print_stack(lines, event);
	if (stops && event->record->flags & SIGNAL_UNHANDLED)
		print_stop(lines, task, event, number);
}

void release_signal(struct lines *lines, struct task *task, uint64_t time)
{
	struct record *record = held_record(task, RECORD_SIGNAL);

	if (!record)
		return;
	record->time = MAX(record->time, time);
	lines->held_signals--;

	struct event event = release(task);
	print_signal(lines, task, &event);
}

void take_signal(struct lines *lines, struct task *task, const struct event *event)
{
	int number = signal_number(event);

	if (number == SIGKILL || !shows_signal(lines, number))
		return;
	release_signal(lines, task, 0);
	if (!task->is_in_call || task->held.record) {
		print_signal(lines, task, event);
		return;
	}
	hold(task, event);
	task->held_since = monotonic_ns();
	lines->held_signals++;
}

static void end_task(struct lines *lines, struct task *task)
{
	struct open_line *line = line_of(lines, task);

	if (line->task == task)
		cut_line(lines, line, " <unfinished ...>");
	forget_task(lines, task);
}

static void print_end(struct lines *lines, struct task *task, const struct event *event)
{
	int status = (int)((const struct exit_record *)event->record)->status;
	bool is_shown = WIFSIGNALED(status) ? shows_signal(lines, WTERMSIG(status))
					    : !(lines->options.quiet & QUIET_EXIT);

	if (is_shown) {
		begin_line(lines, task, event, event->record->time);
		print_exit(lines->out, event);
		end_line(lines);
	}
	end_task(lines, task);
}

static void note_new_pid(struct lines *lines, struct task *thread)
{
	struct open_line *line = line_of(lines, thread);
	AUTO_FREE char *mark = format_string(" <pid changed to %u ...>", thread->latest.pid);

	if (line->task == thread)
		cut_line(lines, line, mark);
}

/* The execve may have come already, or come later. */
static void supersede(struct lines *lines, struct task *leader, struct task *thread,
		      const struct event *event)
{
	release_signal(lines, thread, 0);

	struct record *exec = held_record(thread, RECORD_CALL);
	uint32_t tid = thread->latest.tid;

	if (exec)
		hold(leader, &thread->held);
	leader->number = thread->number;
	leader->former_tid = exec ? 0 : tid;
	if (!lines->options.has_task_files)
		note_new_pid(lines, thread);
	forget_task(lines, thread);
	if (!(lines->options.quiet & QUIET_THREAD_EXECVE)) {
		begin_line(lines, leader, event, event->record->time);
		buffer_printf(lines->out, "+++ superseded by execve in pid %u +++", tid);
		end_line(lines);
	}
	if (exec) {
		struct event rest = release(leader);

		rest.view = VIEW_CONTINUED;
		print_call(lines, leader, &rest);
	}
}

void take_exit(struct lines *lines, struct task *task, const struct event *event)
{
	struct exit_record exit = *(const struct exit_record *)event->record;
	struct task *successor =
		exit.head.flags & EXIT_SUPERSEDED ? find_task(lines, exit.successor) : NULL;
	struct task *leader = task->is_counted ? find_task(lines, exit.head.pid) : NULL;
	struct event plain = *event;

	release_signal(lines, task, 0);
	if (successor && successor != task) {
		supersede(lines, task, successor, event);
		return;
	}
	exit.head.flags &= ~EXIT_SUPERSEDED;
	plain.record = &exit.head;
	plain.size = sizeof(exit);
	if (task->threads && !lines->options.has_task_files) {
		hold(task, &plain);
		return;
	}
	print_end(lines, task, &plain);
	/* The last thread has the status of the whole process. */
	if (held_record(leader, RECORD_EXIT) && !leader->threads)
		print_end(lines, leader, &plain);
}

static bool is_exec_by_thread(const struct event *event)
{
	const struct call_record *call = call_of(event->record);

	return call->head.tid != call->head.pid && !call->result && has_result(event) &&
	       !strncmp(event->syscall->name.text, "execve", strlen("execve"));
}

bool take_exec_by_thread(struct lines *lines, const struct event *event)
{
	struct task *leader =
		is_exec_by_thread(event) ? find_task(lines, event->record->pid) : NULL;

	if (!leader)
		return false;
	/* A slow execve ends under an id that its thread has given up since. */
	if (leader->former_tid == event->record->tid) {
		leader->former_tid = 0;
		print_call(lines, leader, event);
		return true;
	}

	struct task *thread = task_of(lines, event->record);
	thread->number = call_of(event->record)->number;
	release_signal(lines, thread, 0);
	if (event->view == VIEW_WHOLE)
		print_call_entry(lines, thread, event);
	if (lines->options.has_task_files)
		note_new_pid(lines, thread);
	hold(thread, event);
	if (held_record(leader, RECORD_EXIT)) {
		release(leader);
		supersede(lines, leader, thread, event);
	}
	return true;
}

void release_old_signals(struct lines *lines)
{
	if (!lines->held_signals || lines->options.has_task_files)
		return;

	uint64_t now = monotonic_ns();
	for (struct task *task = lines->tasks; task; task = task->hh.next)
		if (now - task->held_since > LONGEST_HOLD_MS * NS_PER_MS)
			release_signal(lines, task, 0);
}

void release_task(struct lines *lines, struct task *task)
{
	/* The output at hand is not its own file. */
	task->line.task = NULL;
	if (!lines->options.has_task_files)
		release_signal(lines, task, 0);
	if (held_record(task, RECORD_EXIT))
		print_end(lines, task, &task->held);
	else
		detach_task(lines, task);
}
