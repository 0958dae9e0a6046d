/* An event, in its place in the timeline, with all that is needed to decode it. */
#pragma once

#include <endian.h>

#include "abi/selection.h"
#include "type/point.h"
#include "wire/record.h"

/* A call that blocks is reported twice. */
enum view {
	VIEW_WHOLE,
	/* `end_time` says until when it is known to have lasted. */
	VIEW_BEGUN,
	/* It has the inputs too. */
	VIEW_CONTINUED,
	/* For decoding only: all of the arguments, as they were at entry. */
	VIEW_ENTRY,
};

struct event {
	/* A call's chunks are whole, and of the kinds up to CHUNK_PATH. */
	const struct record *record;
	size_t size;
	enum view view;
	const struct abi *abi;
	/* NULL unless it is a call. */
	const struct syscall *syscall;
	/* NULL unless it is a RECORD_POINT. */
	const struct point *point;
	/* The time of the trace's first event, shown or not. The filter stage sets it. */
	uint64_t origin;
};

/* One stage on the events' way to the output. */
struct event_sink {
	void (*put)(struct event_sink *sink, const struct event *event);
	/* NULL for the last one. */
	struct event_sink *next;
	/* It ignores any further event. */
	bool is_done;
};

static inline void sink_pass(const struct event_sink *sink, const struct event *event)
{
	sink->next->put(sink->next, event);
}

/* Whether any stage from this one on is done. */
static inline bool sink_is_done(const struct event_sink *sink)
{
	while (sink && !sink->is_done)
		sink = sink->next;
	return sink;
}

/* A signal, an exit or a loss. */
static inline bool is_notice(const struct event *event)
{
	return !event->syscall && !event->point;
}

/* What a user's program holds at the end. It belongs to no task. */
static inline bool is_variable(const struct event *event)
{
	return event->point && event->point->kind == POINT_VARIABLE;
}

static inline const struct call_record *call_of(const struct record *record)
{
	return (const struct call_record *)record;
}

/* The same in both views of a call that blocks. */
struct call_key {
	uint64_t time;
	uint32_t tid;
	int32_t number;
};

static inline struct call_key call_key_of(const struct event *event)
{
	return (struct call_key){ event->record->time, event->record->tid,
				  call_of(event->record)->number };
}

static inline bool is_event_selected(const struct selection *selection, const struct event *event)
{
	if (event->record->abi == ABI_FOREIGN)
		return selection_has(selection, abi_id_of(event->abi), UNKNOWN_SLOT);
	return selection_has(selection, event->record->abi, (int)call_of(event->record)->slot);
}

static inline bool has_result(const struct event *event)
{
	return event->view != VIEW_BEGUN && event->view != VIEW_ENTRY &&
	       (event->record->flags & (CALL_RETURNED | CALL_NO_RESULT)) == CALL_RETURNED;
}

static inline bool has_duration(const struct event *event)
{
	return has_result(event) && !(event->record->flags & CALL_NO_START);
}

/* A siginfo is in the traced machine's byte order, which in a replay need not be this one's. */
static inline int signal_number(const struct event *event)
{
	uint32_t number = (uint32_t)((const struct signal_record *)event->record)->info.number;

	return (int)(event->abi->layout->is_big_endian ? be32toh(number) : le32toh(number));
}

static inline const struct chunk *next_chunk(const struct chunk *chunk)
{
	return (const struct chunk *)((const char *)chunk + CHUNK_SPACE(chunk->size));
}

static inline const struct chunk *end_of_chunks(const struct event *event)
{
	return (const struct chunk *)((const char *)event->record + event->size);
}

/* Of the notices, only a signal can have any: its sender's name and its stack. */
static inline const struct chunk *first_chunk_of(const struct event *event)
{
	if (event->record->kind == RECORD_SIGNAL)
		return (const void *)((const struct signal_record *)event->record + 1);
	return is_notice(event) ? end_of_chunks(event) : (const void *)(call_of(event->record) + 1);
}

/* The key of the event's first chunk of that kind, or 0. */
static inline uint64_t chunk_key(const struct event *event, enum chunk_kind kind)
{
	for (const struct chunk *chunk = first_chunk_of(event); chunk < end_of_chunks(event);
	     chunk = next_chunk(chunk))
		if (chunk->kind == kind)
			return chunk->key;
	return 0;
}

/* Where the task was at a call or a signal, or 0 if that was not captured. */
static inline uint64_t event_instruction(const struct event *event)
{
	const struct chunk *first = (const struct chunk *)(call_of(event->record) + 1);

	if (event->record->kind == RECORD_SIGNAL)
		return ((const struct signal_record *)event->record)->instruction;
	if (!event->syscall || event->size == sizeof(struct call_record))
		return 0;
	return first->kind == CHUNK_INSTRUCTION ? first->key : 0;
}

/* Where the record stands in the timeline. */
static inline uint64_t record_position(const struct record *record)
{
	bool is_at_end = record->kind == RECORD_CALL && record->flags & CALL_AT_END;

	return is_at_end ? call_of(record)->end_time : record->time;
}
