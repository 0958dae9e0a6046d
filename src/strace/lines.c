/* How a line begins and ends: its pid, its times, and the calls that it leaves unfinished. */
#include "strace/lines.h"

#include <inttypes.h>
#include <sys/param.h>
#include <time.h>

#include "base/clock.h"
#include "base/memory.h"
#include "output/print.h"
#include "output/stack.h"

enum {
	PID_WIDTH = 5,
	NUMBER_WIDTH = 4,
	SECONDS_WIDTH = 6
};

struct open_line *line_of(struct lines *lines, struct task *task)
{
	return lines->options.has_task_files ? &task->line : &lines->line;
}

void cut_line(struct lines *lines, struct open_line *line, const char *mark)
{
	if (!line->task)
		return;
	line->task = NULL;
	buffer_append_string(lines->out, mark);
	buffer_append_char(lines->out, '\n');
}

/* Puts `filler` before a number, up to that width. */
static void print_aligned(struct buffer *out, uint64_t number, unsigned width, char filler)
{
	for (unsigned digits = decimal_digits(number); digits < width; digits++)
		buffer_append_char(out, filler);
	print_unsigned(out, number);
}

static void print_fraction(struct buffer *out, uint64_t nanoseconds, enum time_precision precision)
{
	static const uint32_t units[] = { [TIME_MS] = 1000000, [TIME_US] = 1000, [TIME_NS] = 1 };

	if (precision == TIME_S)
		return;
	buffer_append_char(out, '.');
	print_aligned(out, (uint32_t)(nanoseconds % NS_PER_SECOND) / units[precision],
		      3 * (precision - TIME_S), '0');
}

static void print_seconds(struct buffer *out, uint64_t nanoseconds, unsigned width,
			  enum time_precision precision)
{
	print_aligned(out, nanoseconds / NS_PER_SECOND, width, ' ');
	print_fraction(out, nanoseconds, precision);
}

void print_duration(struct lines *lines, uint64_t nanoseconds)
{
	PRINT_LITERAL(lines->out, " <");
	print_seconds(lines->out, nanoseconds, 0, lines->options.durations);
	buffer_append_char(lines->out, '>');
}

static void print_time_of_day(struct lines *lines, uint64_t wall_time)
{
	time_t second = (time_t)(wall_time / NS_PER_SECOND);
	struct tm parts;

	if ((uint64_t)second != lines->clock.second || !*lines->clock.text)
		strftime(lines->clock.text, sizeof(lines->clock.text), "%T",
			 localtime_r(&second, &parts));
	lines->clock.second = (uint64_t)second;
	buffer_append(lines->out, lines->clock.text, sizeof(lines->clock.text) - 1);
	print_fraction(lines->out, wall_time, lines->options.timestamps);
}

static void print_times(struct lines *lines, uint64_t time)
{
	const struct strace_options *options = &lines->options;
	struct buffer *out = lines->out;

	if (options->timestamps) {
		if (options->has_monotonic_time)
			print_seconds(out, time, 0, options->timestamps);
		else if (options->has_unix_time)
			print_seconds(out, time + lines->wall_offset, 0, options->timestamps);
		else
			print_time_of_day(lines, time + lines->wall_offset);
		buffer_append_char(out, ' ');
	}
	if (options->intervals) {
		/* A call that is written when it ends can be older than the line before it. */
		uint64_t previous = MIN(lines->previous_time ?: time, time);

		buffer_append_string(out, options->timestamps ? "(+" : "");
		print_seconds(out, time - previous, SECONDS_WIDTH, options->intervals);
		buffer_append_string(out, options->timestamps ? ") " : " ");
		lines->previous_time = time;
	}
}

static void print_comm(const struct lines *lines, const struct task *task)
{
	buffer_append_char(lines->out, '<');
	print_escaped(lines->out, task->latest.comm, strnlen(task->latest.comm, COMM_SIZE), '>');
	buffer_append_char(lines->out, '>');
}

static void print_pid(const struct lines *lines, const struct task *task)
{
	struct buffer *out = lines->out;

	if (lines->options.pid_prefix == PID_ALWAYS) {
		print_unsigned(out, task->latest.tid);
		if (lines->options.shows_comms)
			print_comm(lines, task);
		else
			print_padding(out, out->size - lines->start, PID_WIDTH);
		buffer_append_char(out, ' ');
	} else if (lines->options.pid_prefix == PID_AMONG_OTHERS && HASH_COUNT(lines->tasks) > 1) {
		PRINT_LITERAL(out, "[pid ");
		print_aligned(out, task->latest.tid, PID_WIDTH, ' ');
		if (lines->options.shows_comms)
			print_comm(lines, task);
		PRINT_LITERAL(out, "] ");
	}
}

static void print_instruction(struct buffer *out, const struct task *task,
			      const struct event *event)
{
	int digits = task->abi == ABI_I386 ? 8 : 16;
	uint64_t address = event_instruction(event);

	if (address)
		buffer_printf(out, "[%0*" PRIx64 "] ", digits, address);
	else
		buffer_printf(out, "[%.*s] ", digits, "????????????????");
}

void begin_line(struct lines *lines, struct task *task, const struct event *event, uint64_t time)
{
	cut_line(lines, line_of(lines, task), " <unfinished ...>");
	lines->start = lines->out->size;
	lines->first_column = 0;
	print_pid(lines, task);
	print_times(lines, time);
	if (lines->options.shows_numbers) {
		buffer_append_char(lines->out, '[');
		print_aligned(lines->out, (uint32_t)task->number, NUMBER_WIDTH, ' ');
		PRINT_LITERAL(lines->out, "] ");
	}
	if (lines->options.details & DETAIL_INSTRUCTION)
		print_instruction(lines->out, task, event);
}

void end_line(struct lines *lines)
{
	if (lines->options.has_colour)
		paint(&lines->palette, lines->out, lines->start, !lines->first_column);
	buffer_append_char(lines->out, '\n');
}

void print_stack(const struct lines *lines, const struct event *event)
{
	if (lines->options.shows_stacks)
		print_strace_stack(lines->out, event, lines->options.shows_sources);
}

void print_own_message(struct lines *lines, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *message = format_string_v(format, arguments);
	va_end(arguments);

	/* Among the lines, it must keep its place. */
	if (lines->options.is_on_stderr)
		buffer_printf(lines->out, "%s: %s\n", speaker, message);
	else
		say("%s", message);
}
