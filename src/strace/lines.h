/* What the parts that write strace's lines share. */
#pragma once

#include "strace/colour.h"
#include "strace/render.h"

/* A blocked call's line stays open, so that its result can complete it. */
struct open_line {
	/* NULL if none is open. */
	const struct task *task;
	/* With the task, these tell which call it is. */
	uint64_t time;
	int32_t number;
	size_t column;
};

struct task {
	/* The head of its latest event. */
	struct record latest;
	/* Of its latest call. */
	uint8_t abi;
	int32_t number;
	bool is_in_call;
	/* It ran before the trace did, and that is yet to be said. */
	bool is_unannounced;
	/* A leader counts its other threads. */
	uint32_t threads;
	bool is_counted;
	/* The thread whose execve has taken its place, until that call's end has come. */
	uint32_t former_tid;
	/* An event that strace would report later than it came, with its record, and since when. */
	struct event held;
	struct buffer held_record;
	uint64_t held_since;
	/* When it has a file of its own. */
	struct open_line line;
	UT_hash_handle hh;
};

struct lines {
	struct format format;
	struct strace_options options;
	struct renderer renderer;
	struct palette palette;
	struct buffer *out;

	struct task *tasks, *recent;
	uint32_t held_signals;
	/* How many pauses are left until the tasks that were found are announced. */
	uint8_t announcement_delay;
	uint8_t latest_abi;
	uint64_t finished_calls;

	struct open_line line;
	/* Where in `out` this part of a line starts, and in which column that is. */
	size_t start, first_column;
	/* What turns an event's time into the time since 1970, and the last line's time. */
	uint64_t wall_offset, previous_time;
	struct {
		uint64_t second;
		char text[sizeof("00:00:00")];
	} clock;
};

/* lines.c */
struct open_line *line_of(struct lines *lines, struct task *task);
/* Ends an open line with `mark`, as in " <unfinished ...>". */
void cut_line(struct lines *lines, struct open_line *line, const char *mark);
/* Writes all that comes before a call's name. */
void begin_line(struct lines *lines, struct task *task, const struct event *event, uint64_t time);
void end_line(struct lines *lines);
/* Goes to standard error, wherever the trace goes. */
void print_own_message(struct lines *lines, const char *format, ...) PRINTF_LIKE(2);
/* These write whole lines, or the part of one that -T adds. */
void print_stack(const struct lines *lines, const struct event *event);
void print_duration(struct lines *lines, uint64_t nanoseconds);

/* calls.c */
void print_call(struct lines *lines, struct task *task, const struct event *event);
/* Leaves the line open. */
void print_call_entry(struct lines *lines, struct task *task, const struct event *event);
/* strace has no such events, so they print as calls that have no result. */
void print_point(struct lines *lines, struct task *task, const struct event *event);

/* notices.c */
void take_signal(struct lines *lines, struct task *task, const struct event *event);
void take_exit(struct lines *lines, struct task *task, const struct event *event);
/* Returns false, and does nothing, for any other call. */
bool take_exec_by_thread(struct lines *lines, const struct event *event);
/* Prints the signal that the task holds, if any, no earlier than `time`. */
void release_signal(struct lines *lines, struct task *task, uint64_t time);
void release_old_signals(struct lines *lines);
/* At the trace's end: prints what it holds, and forgets it. */
void release_task(struct lines *lines, struct task *task);

/* dump.c: `-e read=` and `-e write=`, for the call that the renderer has loaded. */
void print_dumps(struct renderer *renderer);

/* tasks.c */
struct task *find_task(struct lines *lines, uint32_t tid);
struct task *task_of(struct lines *lines, const struct record *record);
void start_task(struct lines *lines, const struct record *record);
void announce_found_tasks(struct lines *lines);
void detach_task(struct lines *lines, struct task *task);
void forget_task(struct lines *lines, struct task *task);
