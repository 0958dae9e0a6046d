/* The tasks that are traced, and the messages on their coming and going. */
#include "base/memory.h"
#include "strace/lines.h"

struct task *find_task(struct lines *lines, uint32_t tid)
{
	struct task *task = lines->recent;

	if (!task || task->latest.tid != tid)
		HASH_FIND(hh, lines->tasks, &tid, sizeof(tid), task);
	return task;
}

struct task *task_of(struct lines *lines, const struct record *record)
{
	struct task *task = find_task(lines, record->tid);

	if (!task) {
		task = allocate(sizeof(*task));
		task->latest.tid = record->tid;
		task->abi = lines->latest_abi;
		HASH_ADD(hh, lines->tasks, latest.tid, sizeof(record->tid), task);
	}
	task->latest = *record;
	return lines->recent = task;
}

void start_task(struct lines *lines, const struct record *record)
{
	struct task *leader = record->tid != record->pid ? find_task(lines, record->pid) : NULL;
	struct task *task = task_of(lines, record);

	if (leader && !task->is_counted) {
		leader->threads++;
		task->is_counted = true;
	}
	if (lines->options.quiet & QUIET_ATTACH || record->flags & START_COMMAND)
		return;
	if (record->flags & START_FOUND) {
		/* A whole pause with no more of them shows that all of its threads are known. */
		task->is_unannounced = !leader;
		lines->announcement_delay = 2;
	} else {
		print_own_message(lines, "Process %u attached", record->tid);
	}
}

void announce_found_tasks(struct lines *lines)
{
	lines->announcement_delay = 0;
	for (struct task *task = lines->tasks; task; task = task->hh.next) {
		if (task->is_unannounced && task->threads)
			print_own_message(lines, "Process %u attached with %u threads",
					  task->latest.tid, task->threads + 1);
		else if (task->is_unannounced)
			print_own_message(lines, "Process %u attached", task->latest.tid);
		task->is_unannounced = false;
	}
}

void detach_task(struct lines *lines, struct task *task)
{
	struct open_line *line = line_of(lines, task);

	if (!(lines->options.quiet & QUIET_ATTACH))
		print_own_message(lines, "Process %u detached", task->latest.tid);
	if (line->task == task)
		cut_line(lines, line, " <detached ...>");
	forget_task(lines, task);
}

void forget_task(struct lines *lines, struct task *task)
{
	struct task *leader = task->is_counted ? find_task(lines, task->latest.pid) : NULL;

	if (leader && leader->threads)
		leader->threads--;
	HASH_DEL(lines->tasks, task);
	buffer_deinit(&task->held_record);
	free(task);
	lines->recent = NULL;
}
