/* The strace format's lines. */
#include <sys/param.h>

#include "base/memory.h"
#include "decode/decode.h"
#include "output/print.h"
#include "strace/render.h"

enum {
	USUAL_COLUMN = 40,
	COUNTED_BYTES = 64 << 10,
	COUNTED_ELEMENTS = 4096
};

struct strace_format {
	struct format format;
	struct strace_options options;
	struct renderer renderer;
};

void strace_options_set_limit(struct strace_options *options, uint32_t string_limit)
{
	uint32_t details = options->details | DETAIL_INTERFACES;

	if (options->shows_paths || details & DETAILS_OF_FILES)
		details |= DETAILS_OF_PATHS;
	if (options->shows_comms)
		details |= DETAIL_RESULT_PIDS;
	options->string_limit = string_limit;
	options->limits = (struct limits){ string_limit, MAX(string_limit, COUNTED_BYTES),
					   MAX(string_limit, COUNTED_ELEMENTS), details };
}

void strace_options_init(struct strace_options *options, uint32_t string_limit)
{
	*options = (struct strace_options){ .result_column = USUAL_COLUMN };
	strace_options_set_limit(options, string_limit);
}

static void print_outcome(struct renderer *renderer, const struct event *event)
{
	int64_t result = call_of(event->record)->result;
	struct buffer *out = renderer->out;

	if (!has_result(event))
		buffer_append_char(out, '?');
	else if (is_error(result))
		print_failure(out, result);
	else
		render_result(renderer);
}

static void print_call(struct strace_format *strace, const struct event *event, size_t line_start)
{
	struct renderer *renderer = &strace->renderer;
	struct buffer *out = renderer->out;

	renderer_load(renderer, event);
	if (event->view == VIEW_CONTINUED)
		PRINT_LITERAL(out, "<... ");
	print_syscall_name(out, event);
	if (event->view == VIEW_CONTINUED)
		PRINT_LITERAL(out, " resumed>");

	size_t start = out->size;
	buffer_append_char(out, '(');

	size_t split = render_arguments(renderer);
	if (event->view == VIEW_BEGUN) {
		out->size = split;
		PRINT_LITERAL(out, " <unfinished ...>");
		return;
	}
	if (event->view == VIEW_CONTINUED) {
		memmove(out->bytes + start, out->bytes + split, out->size - split);
		out->size -= split - start;
	}
	PRINT_LITERAL(out, ") ");
	print_padding(out, out->size - line_start, strace->options.result_column);
	PRINT_LITERAL(out, "= ");
	print_outcome(renderer, event);
}

static void write_event(struct format *format, const struct event *event, struct buffer *out)
{
	struct strace_format *strace = container_of(format, struct strace_format, format);
	const struct record *record = event->record;
	size_t line_start = out->size;

	strace->renderer.out = out;
	if (record->kind == RECORD_LOST) {
		print_losses(out, &((const struct lost_record *)record)->losses);
		return;
	}
	print_unsigned(out, record->tid);
	print_padding(out, out->size - line_start, strlen("12345"));
	buffer_append_char(out, ' ');
	if (record->kind == RECORD_CALL) {
		print_call(strace, event, line_start);
	} else if (record->kind == RECORD_SIGNAL) {
		PRINT_LITERAL(out, "--- ");
		print_signal_name(out, event, signal_number(event));
		buffer_append_char(out, ' ');
		renderer_load(&strace->renderer, event);
		render_siginfo(&strace->renderer);
		PRINT_LITERAL(out, " ---");
	} else {
		print_exit(out, event);
	}
	buffer_append_char(out, '\n');
}

static void destroy(struct format *format)
{
	struct strace_format *strace = container_of(format, struct strace_format, format);

	renderer_deinit(&strace->renderer);
	free(strace);
}

struct error *strace_format_create(const struct strace_options *options, struct format **format)
{
	struct strace_format *strace = allocate(sizeof(*strace));

	strace->format = (struct format){ write_event, destroy };
	strace->options = *options;

	struct error *error = renderer_init(&strace->renderer, &strace->options);
	if (error)
		destroy(&strace->format);
	*format = error ? NULL : &strace->format;
	return error;
}
