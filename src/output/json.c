/* The JSON format's lines. */
#include <sys/wait.h>

#include "base/memory.h"
#include "decode/decode.h"
#include "output/json.h"
#include "output/json_values.h"
#include "output/print.h"
#include "output/stack.h"

struct json_format {
	struct format format;
	struct format_options options;
	struct json_values values;
};

#define PRINT_KEY(out, key) PRINT_LITERAL(out, ",\"" key "\":")

static void print_text(struct json_format *json, const char *member, struct name text,
		       struct buffer *out)
{
	json_values_begin(&json->values, out, member);
	json->values.sink.put(&json->values.sink, &(struct value){ VALUE_STRING, .bytes = text.text,
								   .size = text.length });
}

static void print_arguments(struct json_format *json, const struct event *event, struct buffer *out)
{
	PRINT_LITERAL(out, ",\"args\":{");
	json->values.abi = event->abi;
	json_values_begin(&json->values, out, "args");
	decode_arguments(event, &json->options.limits, &json->values.sink);
	buffer_append_char(out, '}');
}

static void print_task(struct json_format *json, const struct record *record, struct buffer *out)
{
	PRINT_KEY(out, "pid");
	print_unsigned(out, record->pid);
	PRINT_KEY(out, "tid");
	print_unsigned(out, record->tid);
	if (json->options.shows_cpu) {
		PRINT_KEY(out, "cpu");
		print_unsigned(out, record->cpu);
	}
	PRINT_KEY(out, "comm");
	print_text(json, "comm", (struct name){ record->comm, strnlen(record->comm, COMM_SIZE) },
		   out);
}

static void print_result(struct json_format *json, const struct event *event, struct buffer *out)
{
	int64_t result = call_of(event->record)->result;

	PRINT_KEY(out, "ret");
	if (!has_result(event)) {
		PRINT_LITERAL(out, "null");
		if (event->record->flags & CALL_RESULT_LOST)
			PRINT_LITERAL(out, ",\"result_lost\":true");
		if (event->record->flags & CALL_UNFINISHED)
			PRINT_LITERAL(out, ",\"unfinished\":true");
	} else if (is_error(result)) {
		PRINT_LITERAL(out, "-1,\"errno\":\"");
		print_error_name(out, (int)-result);
		buffer_append_char(out, '"');
	} else {
		json_values_begin(&json->values, out, "ret");
		decode_result(event, &json->options.limits, &json->values.sink);
	}
}

static void print_duration(const struct event *event, struct buffer *out)
{
	PRINT_KEY(out, "duration_ns");
	if (has_duration(event))
		print_unsigned(out, call_of(event->record)->end_time - event->record->time);
	else
		PRINT_LITERAL(out, "null");
}

static void print_event_name(struct json_format *json, const struct event *event,
			     struct buffer *out)
{
	if (event->syscall) {
		if (event->record->abi == ABI_I386)
			PRINT_LITERAL(out, ",\"abi\":\"i386\"");
		PRINT_LITERAL(out, ",\"name\":\"");
		print_syscall_name(out, event);
		buffer_append_char(out, '"');
	} else if (event->record->kind == RECORD_SIGNAL) {
		PRINT_LITERAL(out, ",\"name\":\"");
		print_signal_name(out, event, signal_number(event));
		buffer_append_char(out, '"');
	} else if (event->point && event->point->kind != POINT_PRINT) {
		PRINT_KEY(out, "name");
		print_text(json, "name", event->point->name, out);
	}
}

static void print_end(const struct event *event, struct buffer *out)
{
	int status = (int)((const struct exit_record *)event->record)->status;

	if (event->record->flags & EXIT_SUPERSEDED) {
		PRINT_LITERAL(out, ",\"superseded\":true");
	} else if (WIFEXITED(status)) {
		PRINT_KEY(out, "status");
		print_unsigned(out, WEXITSTATUS(status));
	} else {
		PRINT_LITERAL(out, ",\"signal\":\"");
		print_signal_name(out, event, WTERMSIG(status));
		PRINT_LITERAL(out, "\",\"core_dumped\":");
		buffer_append_string(out, WCOREDUMP(status) ? "true" : "false");
	}
}

static void print_lost(const struct losses *losses, struct buffer *out)
{
	PRINT_KEY(out, "count");
	print_unsigned(out, losses->events);
	PRINT_KEY(out, "notices");
	print_unsigned(out, losses->notices);
}

static void print_contents(struct json_format *json, const struct event *event, struct buffer *out)
{
	struct event whole = *event;

	whole.view = VIEW_WHOLE;
	if (event->syscall) {
		print_arguments(json, &whole, out);
		print_result(json, &whole, out);
	} else if (event->point && event->point->kind == POINT_PRINT) {
		PRINT_KEY(out, "text");
		print_text(json, "text", decode_printed_text(event), out);
	} else if (event->point) {
		print_arguments(json, event, out);
	} else if (event->record->kind == RECORD_SIGNAL) {
		PRINT_KEY(out, "info");
		json_values_begin(&json->values, out, "info");
		decode_siginfo(event, &json->options.limits, &json->values.sink);
	} else if (event->record->kind == RECORD_EXIT) {
		print_end(event, out);
	} else {
		print_lost(&((const struct lost_record *)event->record)->losses, out);
	}
	print_json_stack(&json->values, event, out);
	json_values_end_line(&json->values);
	buffer_append_char(out, '}');
}

void print_json_contents(struct format *format, const struct event *event, struct buffer *out)
{
	size_t first_comma = out->size;

	print_contents(container_of(format, struct json_format, format), event, out);
	out->bytes[first_comma] = '{';
}

const char *json_type_of(const struct event *event)
{
	static const char *const of_records[] = {
		[RECORD_CALL] = "syscall",
		[RECORD_SIGNAL] = "signal",
		[RECORD_EXIT] = "exit",
		[RECORD_LOST] = "lost",
	};
	static const char *const of_points[] = {
		[POINT_PROBE] = "probe", [POINT_TRACEPOINT] = "tracepoint", [POINT_FAULT] = "fault",
		[POINT_PRINT] = "print", [POINT_VARIABLE] = "summary",
	};

	return event->point ? of_points[event->point->kind] : of_records[event->record->kind];
}

static void write_event(struct format *format, const struct event *event, struct buffer *out)
{
	struct json_format *json = container_of(format, struct json_format, format);
	const struct record *record = event->record;

	/* A call is one object, written when all of it is known. */
	if (event->view == VIEW_BEGUN)
		return;
	PRINT_LITERAL(out, "{\"type\":\"");
	buffer_append_string(out, json_type_of(event));
	PRINT_LITERAL(out, "\",\"time_ns\":");
	print_unsigned(out, record->time);
	if (event->syscall)
		print_duration(event, out);
	if (record->kind != RECORD_LOST)
		print_task(json, record, out);
	print_event_name(json, event, out);
	print_contents(json, event, out);
	buffer_append_char(out, '\n');
}

static void destroy(struct format *format)
{
	struct json_format *json = container_of(format, struct json_format, format);

	json_values_deinit(&json->values);
	free(json);
}

struct format *json_format_create(const struct format_options *options)
{
	struct json_format *json = allocate(sizeof(*json));

	json->format = (struct format){ write_event, destroy };
	json->options = *options;
	json_values_init(&json->values);
	return &json->format;
}
