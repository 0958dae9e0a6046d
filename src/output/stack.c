#include "output/stack.h"

#include "event/frames.h"
#include "output/print.h"

enum {
	/* Under the task's name. */
	FRAME_COLUMN = 28
};

static void print_text(struct buffer *out, const struct name *text)
{
	print_escaped(out, text->text, text->length, '\0');
}

static void print_source(struct buffer *out, const struct frame *frame)
{
	print_text(out, &frame->source);
	buffer_append_char(out, ':');
	print_unsigned(out, frame->line);
}

static void print_offset(struct buffer *out, uint64_t offset)
{
	buffer_append_string(out, offset ? "+" : "+0x");
	print_in_radix(out, offset, 16);
}

static void print_function(struct buffer *out, const struct frame *frame)
{
	if (!frame->function.length) {
		PRINT_LITERAL(out, "[unknown]");
		return;
	}
	print_text(out, &frame->function);
	if (frame->kind != FRAME_INLINED)
		print_offset(out, frame->function_offset);
}

static void print_home(struct buffer *out, const struct frame *frame)
{
	if (frame->kind == FRAME_INLINED) {
		PRINT_LITERAL(out, "inlined");
	} else if (!frame->module.length) {
		print_in_radix(out, frame->address, 16);
	} else {
		print_text(out, &frame->module);
		if (!frame->function.length)
			print_offset(out, frame->module_offset);
	}
}

static void print_text_frame(struct text_values *values, const struct frame *frame)
{
	struct buffer *out = values->out;

	print_function(out, frame);
	if (frame->line) {
		PRINT_LITERAL(out, " at ");
		set_colour(values, COLOUR_PATH);
		print_source(out, frame);
	}
	set_colour(values, COLOUR_DIM);
	PRINT_LITERAL(out, " (");
	print_home(out, frame);
	buffer_append_char(out, ')');
	set_colour(values, COLOUR_PLAIN);
}

void print_text_stack(struct text_values *values, const struct event *event)
{
	struct frames frames;
	struct frame frame;

	if (!frames_of(event, &frames))
		return;
	while (frame_next(&frames, &frame)) {
		print_padding(values->out, 0, FRAME_COLUMN);
		if (frame.kind == FRAME_GAP)
			PRINT_LITERAL(values->out, "...");
		else
			print_text_frame(values, &frame);
		buffer_append_char(values->out, '\n');
	}
}

static void print_strace_frame(struct buffer *out, const struct frame *frame)
{
	if (frame->module.length) {
		print_text(out, &frame->module);
		buffer_append_char(out, '(');
		if (frame->function.length)
			print_function(out, frame);
		PRINT_LITERAL(out, ") [");
	} else {
		PRINT_LITERAL(out, "unexpected_backtracing_error [");
	}
	print_in_radix(out, frame->module_offset ?: frame->address, 16);
	buffer_append_char(out, ']');
}

void print_strace_stack(struct buffer *out, const struct event *event, bool shows_sources)
{
	struct frames frames;
	struct frame frame, innermost = { 0 };

	if (!frames_of(event, &frames))
		return;
	while (frame_next(&frames, &frame)) {
		/* strace has one line for an address, with the source of the code that is there. */
		if (!innermost.line)
			innermost = frame;
		if (frame.kind == FRAME_INLINED)
			continue;
		PRINT_LITERAL(out, " > ");
		if (frame.kind == FRAME_GAP)
			PRINT_LITERAL(out, "too many stack frames");
		else
			print_strace_frame(out, &frame);
		if (shows_sources && innermost.line) {
			buffer_append_char(out, ' ');
			print_source(out, &innermost);
		}
		buffer_append_char(out, '\n');
		innermost.line = 0;
	}
}

static void put_text(struct value_sink *sink, struct name name, const struct name *text)
{
	if (text->length)
		sink->put(sink, &(struct value){ VALUE_STRING, .name = &name, .bytes = text->text,
						 .size = text->length });
}

static void print_json_number(struct buffer *out, const char *key, uint64_t number)
{
	buffer_append_string(out, key);
	print_unsigned(out, number);
}

static void print_json_frame(struct value_sink *sink, const struct frame *frame, struct buffer *out)
{
	static const struct name address = NAME("address");

	sink->put(sink,
		  &(struct value){ VALUE_ADDRESS, .name = &address, .number = frame->address });
	put_text(sink, (struct name)NAME("function"), &frame->function);
	if (frame->function.length && frame->kind != FRAME_INLINED)
		print_json_number(out, ",\"offset\":", frame->function_offset);
	if (frame->line) {
		put_text(sink, (struct name)NAME("file"), &frame->source);
		print_json_number(out, ",\"line\":", frame->line);
	}
	put_text(sink, (struct name)NAME("module"), &frame->module);
	if (frame->module_offset)
		print_json_number(out, ",\"module_offset\":", frame->module_offset);
	if (frame->kind == FRAME_INLINED)
		PRINT_LITERAL(out, ",\"inlined\":true");
	if (frame->kind == FRAME_KERNEL)
		PRINT_LITERAL(out, ",\"kernel\":true");
}

void print_json_stack(struct json_values *values, const struct event *event, struct buffer *out)
{
	static const struct value array = { VALUE_ARRAY }, object = { VALUE_STRUCT };
	struct value_sink *sink = &values->sink;
	struct frames frames;
	struct frame frame;

	if (!frames_of(event, &frames))
		return;
	PRINT_LITERAL(out, ",\"stack\":");
	json_values_begin(values, out, "stack");
	sink->put(sink, &array);
	while (frame_next(&frames, &frame)) {
		sink->put(sink, &object);
		if (frame.kind == FRAME_GAP)
			PRINT_LITERAL(out, "\"cut\":true");
		else
			print_json_frame(sink, &frame, out);
		sink->close(sink, &object);
	}
	sink->close(sink, &array);
}
