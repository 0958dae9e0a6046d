/* The JSON format's lines. */
#include <sys/wait.h>

#include "base/memory.h"
#include "decode/decode.h"
#include "output/format.h"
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

static void print_call(struct json_format *json, const struct event *event, struct buffer *out)
{
	const struct call_record *call = call_of(event->record);
	struct event whole = *event;

	whole.view = VIEW_WHOLE;
	PRINT_KEY(out, "duration_ns");
	if (has_duration(event))
		print_unsigned(out, call->end_time - call->head.time);
	else
		PRINT_LITERAL(out, "null");
	print_task(json, event->record, out);
	if (call->head.abi == ABI_I386)
		PRINT_LITERAL(out, ",\"abi\":\"i386\"");
	PRINT_LITERAL(out, ",\"name\":\"");
	print_syscall_name(out, event);
	buffer_append_char(out, '"');
	print_arguments(json, &whole, out);
	print_result(json, &whole, out);
}

static void print_point(struct json_format *json, const struct event *event, struct buffer *out)
{
	print_task(json, event->record, out);
	if (event->point->kind == POINT_PRINT) {
		PRINT_KEY(out, "text");
		print_text(json, "text", decode_printed_text(event), out);
		return;
	}
	PRINT_KEY(out, "name");
	print_text(json, "name", event->point->name, out);
	print_arguments(json, event, out);
}

static void print_signal(struct json_format *json, const struct event *event, struct buffer *out)
{
	print_task(json, event->record, out);
	PRINT_LITERAL(out, ",\"name\":\"");
	print_signal_name(out, event, signal_number(event));
	PRINT_LITERAL(out, "\",\"info\":");
	json_values_begin(&json->values, out, "info");
	decode_siginfo(event, &json->options.limits, &json->values.sink);
}

static void print_end(struct json_format *json, const struct event *event, struct buffer *out)
{
	int status = (int)((const struct exit_record *)event->record)->status;

	print_task(json, event->record, out);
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

static void write_event(struct format *format, const struct event *event, struct buffer *out)
{
#define OPENER(type) NAME("{\"type\":\"" type "\",\"time_ns\":")
	static const struct name openers[] = {
		[RECORD_CALL] = OPENER("syscall"),
		[RECORD_SIGNAL] = OPENER("signal"),
		[RECORD_EXIT] = OPENER("exit"),
		[RECORD_LOST] = OPENER("lost"),
	};
	static const struct name point_openers[] = {
		[POINT_PROBE] = OPENER("probe"),
		[POINT_TRACEPOINT] = OPENER("tracepoint"),
		[POINT_FAULT] = OPENER("fault"),
		[POINT_PRINT] = OPENER("print"),
	};
	struct json_format *json = container_of(format, struct json_format, format);
	const struct record *record = event->record;

	/* A call is one object, written when all of it is known. */
	if (event->view == VIEW_BEGUN)
		return;
	print_name(out, event->point ? &point_openers[event->point->kind] : &openers[record->kind]);
	print_unsigned(out, record->time);
	if (record->kind == RECORD_CALL)
		print_call(json, event, out);
	else if (event->point)
		print_point(json, event, out);
	else if (record->kind == RECORD_SIGNAL)
		print_signal(json, event, out);
	else if (record->kind == RECORD_EXIT)
		print_end(json, event, out);
	else
		print_lost(&((const struct lost_record *)record)->losses, out);
	print_json_stack(&json->values, event, out);
	json_values_end_line(&json->values);
	PRINT_LITERAL(out, "}\n");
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
