/* A call's line, whole or in two halves. */
#include <sys/param.h>

#include "decode/decode.h"
#include "output/print.h"
#include "strace/lines.h"

static void print_call_name(struct buffer *out, const struct event *event)
{
	if (event->syscall != event->abi->unknown) {
		print_name(out, &event->syscall->name);
		return;
	}
	PRINT_LITERAL(out, "syscall_");
	print_in_radix(out, (uint32_t)call_of(event->record)->number, 16);
}

static bool is_raw(const struct lines *lines, const struct event *event)
{
	return lines->options.raw.has_list && is_event_selected(&lines->options.raw, event);
}

static uint64_t as_word(const struct event *event, uint64_t number)
{
	return event->abi->layout->word_size == sizeof(uint32_t) ? (uint32_t)number : number;
}

static void print_registers(struct lines *lines, const struct event *event)
{
	struct buffer *out = lines->out;

	for (uint32_t i = 0; i < MIN(event->syscall->parameters->count, SYSCALL_ARGUMENTS); i++) {
		render_comma(&lines->renderer);
		if (lines->options.shows_argument_names)
			buffer_append(out, (char[]){ 'a', 'r', 'g', (char)('1' + i), '=' },
				      strlen("arg1="));
		print_in_radix(out, as_word(event, call_of(event->record)->arguments[i]), 16);
	}
}

/* From the opening bracket on. Returns the place in the output where the entry's half ends. */
static size_t print_arguments(struct lines *lines, const struct event *event)
{
	renderer_load(&lines->renderer, event);
	buffer_append_char(lines->out, '(');
	if (!is_raw(lines, event))
		return render_arguments(&lines->renderer);
	print_registers(lines, event);
	return lines->out->size;
}

static void print_result(struct lines *lines, const struct event *event)
{
	const struct call_record *call = call_of(event->record);
	struct buffer *out = lines->out;

	PRINT_LITERAL(out, ") ");
	print_padding(out, lines->first_column + out->size - lines->start,
		      lines->options.result_column);
	PRINT_LITERAL(out, "= ");
	if (!has_result(event)) {
		buffer_append_string(out,
				     call->head.flags & CALL_RESULT_LOST ? "? <unavailable>" : "?");
		return;
	}
	if (is_error(call->result))
		print_failure(out, call->result);
	else if (is_raw(lines, event))
		print_in_radix(out, as_word(event, (uint64_t)call->result), 16);
	else
		render_result(&lines->renderer);
	if (lines->options.durations)
		print_duration(lines, call->end_time - call->head.time);
}

static bool is_line_of_call(const struct open_line *line, const struct task *task,
			    const struct event *event)
{
	return line->task == task && line->time == event->record->time &&
	       line->number == call_of(event->record)->number;
}

void print_call_entry(struct lines *lines, struct task *task, const struct event *event)
{
	struct buffer *out = lines->out;
	struct event begun = *event;

	begun.view = VIEW_BEGUN;
	begin_line(lines, task, event, event->record->time);
	print_call_name(out, event);
	out->size = print_arguments(lines, &begun);
	*line_of(lines, task) =
		(struct open_line){ task, event->record->time, call_of(event->record)->number,
				    out->size - lines->start };
	if (lines->options.has_colour)
		paint(&lines->palette, out, lines->start, true);
}

static void resume_line(struct lines *lines, struct task *task, const struct event *event)
{
	struct open_line *line = line_of(lines, task);

	if (is_line_of_call(line, task, event)) {
		lines->start = lines->out->size;
		lines->first_column = line->column;
		line->task = NULL;
		return;
	}
	begin_line(lines, task, event, call_of(event->record)->end_time);
	PRINT_LITERAL(lines->out, "<... ");
	print_call_name(lines->out, event);
	PRINT_LITERAL(lines->out, " resumed>");
}

void print_call(struct lines *lines, struct task *task, const struct event *event)
{
	struct buffer *out = lines->out;

	if (event->view == VIEW_CONTINUED) {
		resume_line(lines, task, event);
	} else {
		begin_line(lines, task, event, event->record->time);
		print_call_name(out, event);
	}

	size_t start = out->size, split = print_arguments(lines, event);
	if (!has_result(event) && !is_raw(lines, event) && has_second_half(&lines->renderer)) {
		out->size = split;
		PRINT_LITERAL(out, " <unfinished ...>");
	}
	if (event->view == VIEW_CONTINUED) {
		memmove(out->bytes + start, out->bytes + split, out->size - split);
		out->size -= split - start;
	}
	print_result(lines, event);
	end_line(lines);
	if (has_dumps(&lines->options))
		print_dumps(&lines->renderer);
	print_stack(lines, event);
}

void print_point(struct lines *lines, struct task *task, const struct event *event)
{
	struct buffer *out = lines->out;

	begin_line(lines, task, event, event->record->time);
	print_escaped(out, event->point->name.text, event->point->name.length, '\0');
	buffer_append_char(out, '(');
	if (event->point->kind == POINT_PRINT) {
		struct name text = decode_printed_text(event);

		render_string(&lines->renderer, text.text, text.length, lines->options.hex_strings);
	} else {
		renderer_load(&lines->renderer, event);
		render_arguments(&lines->renderer);
	}
	buffer_append_char(out, ')');
	end_line(lines);
	print_stack(lines, event);
}
