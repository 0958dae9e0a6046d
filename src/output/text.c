/* The text format's lines. */
#include "base/memory.h"
#include "decode/decode.h"
#include "output/print.h"
#include "output/stack.h"

enum {
	TIME_WIDTH = 10,
	DURATION_WIDTH = 6,
	RESULT_COLUMN = 96
};

struct text_format {
	struct format format;
	struct format_options options;
	struct text_values values;
	/* The task of the last line, and what was written for it. */
	char comm[COMM_SIZE];
	uint32_t tid;
	struct buffer task;
};

static void print_time(struct text_format *text, const struct event *event)
{
	struct buffer *out = text->values.out;
	uint64_t time = event->record->time,
		 origin = text->options.has_absolute_times ? 0 : event->origin;

	set_colour(&text->values, COLOUR_DIM);
	/* A call that waited can have begun just before the first line did. */
	print_fixed_point(out, time > origin ? (time - origin) / 1000 : 0, TIME_WIDTH);
	if (event->syscall && has_duration(event)) {
		PRINT_LITERAL(out, " (");
		print_fixed_point(out, (call_of(event->record)->end_time - time + 500) / 1000,
				  DURATION_WIDTH);
		PRINT_LITERAL(out, " ms): ");
	} else {
		PRINT_LITERAL(out, " (         ): ");
	}
	set_colour(&text->values, COLOUR_PLAIN);
}

static void change_task(struct text_format *text, const struct record *record)
{
	memcpy(text->comm, record->comm, COMM_SIZE);
	text->tid = record->tid;
	text->task.size = 0;
	if (!text->options.hides_comm) {
		print_escaped(&text->task, record->comm, strnlen(record->comm, COMM_SIZE), '\0');
		buffer_append_char(&text->task, '/');
	}
	print_unsigned(&text->task, record->tid);
	buffer_append_char(&text->task, ' ');
}

static void print_task(struct text_format *text, const struct record *record)
{
	struct buffer *out = text->values.out;

	if (text->options.shows_cpu) {
		buffer_append(out, "[00", 1 + (record->cpu < 100) + (record->cpu < 10));
		print_unsigned(out, record->cpu);
		PRINT_LITERAL(out, "] ");
	}
	if (!text->task.size || record->tid != text->tid ||
	    memcmp(record->comm, text->comm, COMM_SIZE) != 0)
		change_task(text, record);
	print_name(out, &(struct name){ text->task.bytes, text->task.size });
}

static void print_result(struct text_format *text, const struct event *event, size_t line_start)
{
	struct buffer *out = text->values.out;
	size_t column = out->size - line_start - text->values.invisible_bytes;
	int64_t result = call_of(event->record)->result;

	print_padding(out, column, RESULT_COLUMN);
	PRINT_LITERAL(out, " = ");
	if (!has_result(event)) {
		buffer_append_string(
			out, event->record->flags & CALL_RESULT_LOST ? "? (result lost)" : "?");
	} else if (is_error(result)) {
		set_colour(&text->values, COLOUR_ALARM);
		print_failure(out, result);
		set_colour(&text->values, COLOUR_PLAIN);
	} else {
		text_values_begin(&text->values);
		decode_result(event, &text->options.limits, &text->values.sink);
	}
}

static void print_call(struct text_format *text, const struct event *event, size_t line_start)
{
	struct buffer *out = text->values.out;

	if (event->view == VIEW_CONTINUED)
		PRINT_LITERAL(out, " ... [continued]: ");
	set_colour(&text->values, COLOUR_CALL);
	print_syscall_name(out, event);
	set_colour(&text->values, COLOUR_PLAIN);
	buffer_append_char(out, '(');
	decode_arguments(event, &text->options.limits, &text->values.sink);
	buffer_append_char(out, ')');
	if (event->view == VIEW_BEGUN || event->record->flags & CALL_UNFINISHED)
		PRINT_LITERAL(out, " ...");
	else
		print_result(text, event, line_start);
}

static void print_signal(struct text_format *text, const struct event *event)
{
	struct buffer *out = text->values.out;

	PRINT_LITERAL(out, "--- ");
	set_colour(&text->values, COLOUR_ALARM);
	print_signal_name(out, event, signal_number(event));
	set_colour(&text->values, COLOUR_PLAIN);
	buffer_append_char(out, ' ');
	decode_siginfo(event, &text->options.limits, &text->values.sink);
	PRINT_LITERAL(out, " ---");
}

static void write_event(struct format *format, const struct event *event, struct buffer *out)
{
	struct text_format *text = container_of(format, struct text_format, format);
	const struct record *record = event->record;
	size_t line_start = out->size;

	text->values.out = out;
	text->values.abi = event->abi;
	text->values.invisible_bytes = 0;
	if (record->kind == RECORD_LOST) {
		print_losses(out, &((const struct lost_record *)record)->losses);
		return;
	}
	/* Its first line has said all that is known. */
	if (event->view == VIEW_CONTINUED && record->flags & CALL_UNFINISHED)
		return;

	print_time(text, event);
	print_task(text, record);
	text_values_begin(&text->values);
	if (record->kind == RECORD_CALL)
		print_call(text, event, line_start);
	else if (event->point)
		text_values_print_point(&text->values, event);
	else if (record->kind == RECORD_SIGNAL)
		print_signal(text, event);
	else
		print_exit(out, event);
	buffer_append_char(out, '\n');
	if (event->view != VIEW_CONTINUED)
		print_text_stack(&text->values, event);
}

static void destroy(struct format *format)
{
	struct text_format *text = container_of(format, struct text_format, format);

	buffer_deinit(&text->task);
	free(text);
}

struct format *text_format_create(const struct format_options *options)
{
	struct text_format *text = allocate(sizeof(*text));

	text->format = (struct format){ write_event, destroy };
	text->options = *options;
	text_values_init(&text->values, &text->options);
	return &text->format;
}
