/* strace's format: which lines each event makes. */
#include "base/memory.h"
#include "output/print.h"
#include "strace/lines.h"

static void note_personality(struct lines *lines, struct task *task, const struct event *event)
{
	const struct record *record = event->record;

	task->abi = lines->latest_abi = record->abi;
	if (lines->options.quiet & QUIET_PERSONALITY)
		return;
	begin_line(lines, task, event, record->time);
	buffer_printf(lines->out, "[ Process PID=%u runs in %d bit mode. ]\n", record->tid,
		      record->abi == ABI_FOREIGN ? 32 : 8 * event->abi->layout->word_size);
}

static void show_call(struct lines *lines, struct task *task, const struct event *event)
{
	if (event->record->abi != task->abi)
		note_personality(lines, task, event);
	task->number = call_of(event->record)->number;
	if (event->view == VIEW_BEGUN || event->record->flags & CALL_UNFINISHED) {
		if (event->view != VIEW_CONTINUED)
			print_call_entry(lines, task, event);
	} else {
		print_call(lines, task, event);
	}
}

static void take_call(struct lines *lines, struct task *task, const struct event *event)
{
	const struct call_record *call = call_of(event->record);
	bool is_operation = call->head.flags & CALL_RING_OPERATION;

	show_call(lines, task, event);
	if (is_operation)
		return;
	task->is_in_call = event->view == VIEW_BEGUN;
	if (task->is_in_call)
		return;
	if (task->held.record)
		release_signal(lines, task, call->end_time);
	if (call->head.flags & CALL_UNFINISHED)
		detach_task(lines, task);
	else if (++lines->finished_calls == lines->options.call_limit &&
		 !(lines->options.quiet & QUIET_ATTACH))
		print_own_message(lines, "System call limit has been reached, detaching tracees");
}

static void write_event(struct format *format, const struct event *event, struct buffer *out)
{
	struct lines *lines = container_of(format, struct lines, format);
	const struct record *record = event->record;

	lines->out = lines->renderer.out = out;
	if (record->kind == RECORD_START) {
		start_task(lines, record);
		return;
	}
	if (lines->announcement_delay)
		announce_found_tasks(lines);
	if (record->kind == RECORD_CALL) {
		if (!take_exec_by_thread(lines, event))
			take_call(lines, task_of(lines, record), event);
	} else if (record->kind == RECORD_SIGNAL) {
		take_signal(lines, task_of(lines, record), event);
	} else if (record->kind == RECORD_EXIT) {
		take_exit(lines, task_of(lines, record), event);
	} else if (record->kind == RECORD_POINT) {
		print_point(lines, task_of(lines, record), event);
	} else if (record->kind == RECORD_LOST) {
		cut_line(lines, &lines->line, " <unfinished ...>");
		print_losses(out, &((const struct lost_record *)record)->losses);
	}
}

static void begin(struct format *format, const struct trace_info *info, struct buffer *out UNUSED)
{
	struct lines *lines = container_of(format, struct lines, format);

	lines->wall_offset = info->start_wall_time - info->start_time;
	lines->latest_abi = info->native_abi;
}

static void pause_output(struct format *format, struct buffer *out)
{
	struct lines *lines = container_of(format, struct lines, format);

	lines->out = lines->renderer.out = out;
	if (lines->announcement_delay && !--lines->announcement_delay)
		announce_found_tasks(lines);
	release_old_signals(lines);
}

static void finish(struct format *format, struct buffer *out)
{
	struct lines *lines = container_of(format, struct lines, format);

	lines->out = lines->renderer.out = out;
	announce_found_tasks(lines);
	while (lines->tasks)
		release_task(lines, lines->tasks);
}

static void destroy(struct format *format)
{
	struct lines *lines = container_of(format, struct lines, format);

	while (lines->tasks)
		forget_task(lines, lines->tasks);
	palette_deinit(&lines->palette);
	renderer_deinit(&lines->renderer);
	free(lines);
}

struct error *strace_format_create(const struct strace_options *options, struct format **format)
{
	struct lines *lines = allocate(sizeof(*lines));

	lines->format = (struct format){ write_event, destroy, begin, pause_output, finish };
	lines->options = *options;
	palette_init(&lines->palette, getenv("STRACE_COLORS"));

	struct error *error = renderer_init(&lines->renderer, &lines->options);
	if (error)
		destroy(&lines->format);
	*format = error ? NULL : &lines->format;
	return error;
}
