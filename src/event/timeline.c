#include "event/timeline.h"

#include <sys/param.h>
#include <uthash.h>

#include "base/memory.h"
#include "event/flatten.h"

/* No tid has these. */
#define OPERATION_BIT (1U << 31)
#define TASK_HIT_BIT (1U << 30)
#define CPU_HIT_BIT (1U << 29)

struct task {
	uint32_t tid;
	/* The chunks of the parts so far. */
	struct buffer parts;
	struct open_call *open;
	struct path_cache cache;
	UT_hash_handle hh;
};

struct timeline {
	struct backlog backlog;
	struct task *tasks;
	struct task *recent;
	/* Holds the parts and paths of calls that are found asleep. */
	struct task finder;
	/* Stands in for the task of a hit that is one record. */
	struct task hitter;
	/* Room for parts, which goes from task to task, since most need none for long. */
	struct buffer spare_parts;
	struct timeline_losses losses;
	uint64_t now;
};

struct timeline *timeline_create(const struct catalog *catalog, struct event_sink *sink)
{
	struct timeline *timeline = allocate(sizeof(*timeline));

	timeline->backlog = (struct backlog){ *catalog, sink };
	return timeline;
}

static struct task *task_for(struct timeline *timeline, uint32_t tid)
{
	struct task *task = timeline->recent;

	if (task && task->tid == tid)
		return task;
	HASH_FIND(hh, timeline->tasks, &tid, sizeof(tid), task);
	if (!task) {
		task = allocate(sizeof(*task));
		task->tid = tid;
		HASH_ADD(hh, timeline->tasks, tid, sizeof(tid), task);
	}
	return timeline->recent = task;
}

static struct call_record *record_of(const struct open_call *call)
{
	return (struct call_record *)call->flat.bytes;
}

/* Ends the task's open call, if it has one, with no result. */
static void cut_call_short(struct timeline *timeline, struct task *task, enum call_flag reason)
{
	if (!task->open)
		return;

	struct call_record *record = record_of(task->open);
	/* Such a call may have been on its way out already. */
	if (reason == CALL_RESULT_LOST && record->head.flags & CALL_FOUND)
		reason = CALL_UNFINISHED;
	timeline->losses.results += reason == CALL_RESULT_LOST;
	record->head.flags |= reason;
	record->end_time = MAX(timeline->now, record->head.time);
	backlog_end_call(&timeline->backlog, task->open);
	task->open = NULL;
}

static void task_deinit(struct task *task)
{
	buffer_deinit(&task->parts);
	path_cache_deinit(&task->cache);
}

static void end_task(struct timeline *timeline, struct task *task, enum call_flag reason)
{
	cut_call_short(timeline, task, reason);
	HASH_DEL(timeline->tasks, task);
	task_deinit(task);
	free(task);
	timeline->recent = NULL;
}

static void add_part(struct timeline *timeline, struct task *task, const struct call_record *record,
		     size_t size)
{
	if (!task->parts.bytes) {
		task->parts = timeline->spare_parts;
		timeline->spare_parts = (struct buffer){ 0 };
	}
	buffer_append(&task->parts, record + 1, size - sizeof(*record));
}

static void take_parts(struct timeline *timeline, struct task *task, struct buffer *flat)
{
	flatten_chunks(&task->cache, task->parts.bytes, task->parts.size, flat);
	buffer_deinit(&timeline->spare_parts);
	timeline->spare_parts = task->parts;
	timeline->spare_parts.size = 0;
	task->parts = (struct buffer){ 0 };
}

/* Appends the chunks of the task's parts, and then those of `record`. */
static void take_chunks(struct timeline *timeline, struct task *task,
			const struct call_record *record, size_t size, struct buffer *flat)
{
	if (!task->parts.size) {
		flatten_chunks(&task->cache, record + 1, size - sizeof(*record), flat);
		return;
	}
	add_part(timeline, task, record, size);
	take_parts(timeline, task, flat);
}

static void open_call(struct timeline *timeline, struct task *task, struct task *sender,
		      const struct call_record *record, size_t size)
{
	task->open = backlog_new_call(&timeline->backlog);
	BUFFER_PUSH(&task->open->flat, *record);
	take_chunks(timeline, sender, record, size, &task->open->flat);
	backlog_open_call(&timeline->backlog, task->open);
}

static void finish_open_call(struct timeline *timeline, struct task *task,
			     const struct call_record *record, size_t size)
{
	take_chunks(timeline, task, record, size, &task->open->flat);

	struct call_record *joined = record_of(task->open);
	joined->head.flags |= record->head.flags & (CALL_RETURNED | CALL_NO_RESULT | CALL_HIDDEN);
	joined->end_time = record->end_time;
	joined->result = record->result;
	if (record->head.flags & CALL_RING_OPERATION)
		memcpy(joined->arguments, record->arguments, sizeof(joined->arguments));
	backlog_end_call(&timeline->backlog, task->open);
	task->open = NULL;
}

static void add_whole_call(struct timeline *timeline, struct task *task,
			   const struct call_record *record, size_t size)
{
	size_t start = backlog_begin_record(&timeline->backlog);

	BUFFER_PUSH(&timeline->backlog.entries, *record);
	take_chunks(timeline, task, record, size, &timeline->backlog.entries);
	backlog_end_record(&timeline->backlog, start);
}

/* The kernel never saw the entry of a call that was found asleep, and sends it again at exit. */
static bool continues_found_call(const struct task *task, const struct call_record *record)
{
	return task->open && record_of(task->open)->head.flags & CALL_FOUND &&
	       record->head.flags & CALL_NO_START && record_of(task->open)->slot == record->slot;
}

static void add_call(struct timeline *timeline, const struct call_record *record, size_t size)
{
	unsigned flags = record->head.flags;
	/* A thread has many operations in flight, so each counts as a task of its own. */
	struct task *task = task_for(timeline, flags & CALL_RING_OPERATION
						       ? (uint32_t)record->number | OPERATION_BIT
						       : record->head.tid);
	struct task *sender = flags & CALL_FOUND ? &timeline->finder : task;

	if (flags & CALL_FIRST) {
		sender->parts.size = 0;
		if (sender == task && !continues_found_call(task, record))
			cut_call_short(timeline, task, CALL_RESULT_LOST);
	}
	if (!(flags & (CALL_ENTERED | CALL_RETURNED)))
		add_part(timeline, sender, record, size);
	else if (flags & CALL_RETURNED && task->open)
		finish_open_call(timeline, task, record, size);
	else if (flags & CALL_RETURNED)
		add_whole_call(timeline, task, record, size);
	else if (!task->open)
		open_call(timeline, task, sender, record, size);
	if (flags & CALL_RING_OPERATION && flags & CALL_RETURNED)
		end_task(timeline, task, 0);
}

/* A hit can come in the midst of a call's parts, so its own count as a task of their own. */
static void add_hit(struct timeline *timeline, const struct call_record *record, size_t size)
{
	unsigned flags = record->head.flags;

	if (flags & CALL_FIRST && flags & CALL_RETURNED) {
		add_whole_call(timeline, &timeline->hitter, record, size);
		return;
	}

	struct task *task =
		task_for(timeline, flags & CALL_ON_CPU ? record->head.cpu | CPU_HIT_BIT
						       : record->head.tid | TASK_HIT_BIT);
	if (flags & CALL_FIRST)
		task->parts.size = 0;
	if (flags & CALL_RETURNED) {
		add_whole_call(timeline, task, record, size);
		end_task(timeline, task, 0);
	} else {
		add_part(timeline, task, record, size);
	}
}

static void add_notice(struct timeline *timeline, const struct record *record, size_t size)
{
	size_t start = backlog_begin_record(&timeline->backlog);

	buffer_append(&timeline->backlog.entries, record, size);
	if (record->kind == RECORD_SIGNAL && record->flags & SIGNAL_WITH_STACK)
		take_parts(timeline, task_for(timeline, record->tid), &timeline->backlog.entries);
	backlog_end_record(&timeline->backlog, start);
}

void timeline_add(struct timeline *timeline, const struct record *record, size_t size)
{
	timeline->now = MAX(timeline->now, record_position(record));
	switch (record->kind) {
	case RECORD_CALL:
		add_call(timeline, call_of(record), size);
		break;
	case RECORD_POINT:
		add_hit(timeline, call_of(record), size);
		break;
	case RECORD_RENUMBERED:
		end_task(timeline, task_for(timeline, record->tid), CALL_RESULT_LOST);
		break;
	case RECORD_EXIT:
		end_task(timeline, task_for(timeline, record->tid),
			 record->flags & EXIT_IN_CALL ? CALL_NO_RESULT : CALL_RESULT_LOST);
		if (!(record->flags & EXIT_QUIET))
			add_notice(timeline, record, size);
		break;
	case RECORD_LOST:
		timeline->losses.records.events += ((struct lost_record *)record)->losses.events;
		timeline->losses.records.notices += ((struct lost_record *)record)->losses.notices;
		add_notice(timeline, record, size);
		break;
	default:
		add_notice(timeline, record, size);
	}
	backlog_advance(&timeline->backlog, timeline->now);
}

void timeline_advance(struct timeline *timeline, uint64_t now)
{
	timeline->now = MAX(timeline->now, now);
	backlog_advance(&timeline->backlog, timeline->now);
}

void timeline_shrink(struct timeline *timeline)
{
	buffer_deinit(&timeline->spare_parts);
	backlog_shrink(&timeline->backlog);
}

void timeline_finish(struct timeline *timeline)
{
	struct task *task, *following;

	HASH_ITER (hh, timeline->tasks, task, following)
		end_task(timeline, task, CALL_UNFINISHED);
	backlog_advance(&timeline->backlog, timeline->now);
	timeline_abandon(timeline);
}

void timeline_abandon(struct timeline *timeline)
{
	timeline->backlog.is_done = true;
}

bool timeline_is_done(const struct timeline *timeline)
{
	return timeline->backlog.is_done || sink_is_done(timeline->backlog.sink);
}

const struct timeline_losses *timeline_losses(const struct timeline *timeline)
{
	return &timeline->losses;
}

void timeline_destroy(struct timeline *timeline)
{
	if (!timeline)
		return;
	timeline_abandon(timeline);
	timeline_finish(timeline);
	task_deinit(&timeline->finder);
	task_deinit(&timeline->hitter);
	buffer_deinit(&timeline->spare_parts);
	backlog_deinit(&timeline->backlog);
	free(timeline);
}
