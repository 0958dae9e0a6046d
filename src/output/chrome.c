/* The Trace Event Format, which Perfetto opens: a track for each thread, and calls as slices. */
#include "base/hash.h"
#include "base/memory.h"
#include "output/json.h"
#include "output/json_values.h"
#include "output/origin.h"
#include "output/print.h"

/* A thread whose track has been named. */
struct track {
	uint32_t tid;
	char comm[COMM_SIZE];
	UT_hash_handle hh;
};

struct chrome_format {
	struct format format;
	/* It writes what each event carries. */
	struct format *json;
	struct track *tracks;
	struct trace_info info;
	bool has_events;
};

static struct chrome_format *self_of(struct format *format)
{
	return container_of(format, struct chrome_format, format);
}

static void begin_entry(struct chrome_format *chrome, char phase, const struct record *record,
			uint64_t time, struct buffer *out)
{
	/* The comma starts the line, so that all that has been written is whole lines. */
	buffer_append_char(out, chrome->has_events ? ',' : ' ');
	chrome->has_events = true;
	PRINT_LITERAL(out, "{\"ph\":\"");
	buffer_append_char(out, phase);
	PRINT_LITERAL(out, "\",\"ts\":");
	print_fixed_point(out, time, 0);
	PRINT_LITERAL(out, ",\"pid\":");
	print_unsigned(out, record->pid);
	PRINT_LITERAL(out, ",\"tid\":");
	print_unsigned(out, record->tid);
}

static void print_track_name(struct chrome_format *chrome, const char *kind,
			     const struct record *record, struct buffer *out)
{
	begin_entry(chrome, 'M', record, record->time, out);
	buffer_printf(out, ",\"name\":\"%s_name\",\"args\":{\"name\":", kind);
	print_json_string(out, record->comm, strnlen(record->comm, COMM_SIZE));
	PRINT_LITERAL(out, "}}\n");
}

static void name_track(struct chrome_format *chrome, const struct record *record,
		       struct buffer *out)
{
	struct track *track;

	HASH_FIND(hh, chrome->tracks, &record->tid, sizeof(record->tid), track);
	if (!track || strncmp(track->comm, record->comm, COMM_SIZE) != 0) {
		print_track_name(chrome, "thread", record, out);
		if (record->tid == record->pid)
			print_track_name(chrome, "process", record, out);
	}
	if (!track) {
		track = allocate(sizeof(*track));
		track->tid = record->tid;
		HASH_ADD(hh, chrome->tracks, tid, sizeof(track->tid), track);
	}
	memcpy(track->comm, record->comm, COMM_SIZE);
	if (record->kind == RECORD_EXIT) {
		HASH_DEL(chrome->tracks, track);
		free(track);
	}
}

static void print_label(const struct event *event, struct buffer *out)
{
	const char *type = json_type_of(event);

	PRINT_LITERAL(out, ",\"cat\":\"");
	buffer_append_string(out, type);
	PRINT_LITERAL(out, "\",\"name\":");
	if (event->point) {
		print_json_string(out, event->point->name.text, event->point->name.length);
		return;
	}
	buffer_append_char(out, '"');
	if (event->syscall)
		print_syscall_name(out, event);
	else if (event->record->kind == RECORD_SIGNAL)
		print_signal_name(out, event, signal_number(event));
	else
		buffer_append_string(out, type);
	buffer_append_char(out, '"');
}

/* A thread has many in flight, and slices on one track may not overlap. */
static void begin_operation_entry(struct chrome_format *chrome, char phase,
				  const struct event *event, uint64_t time, struct buffer *out)
{
	begin_entry(chrome, phase, event->record, time, out);
	PRINT_LITERAL(out, ",\"id2\":{\"local\":\"");
	print_in_radix(out, (uint32_t)call_of(event->record)->number, 16);
	PRINT_LITERAL(out, "\"}");
	print_label(event, out);
}

static void write_event(struct format *format, const struct event *event, struct buffer *out)
{
	struct chrome_format *chrome = self_of(format);
	const struct record *record = event->record;
	const struct call_record *call = call_of(record);
	bool has_task = record->kind != RECORD_LOST && !is_variable(event);

	if (event->view == VIEW_BEGUN)
		return;
	if (has_task)
		name_track(chrome, record, out);
	if (event->syscall && call->slot == RING_OPERATION_SLOT) {
		begin_operation_entry(chrome, 'b', event, record->time, out);
	} else if (event->syscall && call->slot != RING_COMPLETION_SLOT) {
		begin_entry(chrome, 'X', record, record->time, out);
		PRINT_LITERAL(out, ",\"dur\":");
		print_fixed_point(out, call->end_time - record->time, 0);
		print_label(event, out);
	} else {
		begin_entry(chrome, 'i', record, record->time, out);
		buffer_append_string(out, has_task ? ",\"s\":\"t\"" : ",\"s\":\"g\"");
		print_label(event, out);
	}
	PRINT_LITERAL(out, ",\"args\":");
	print_json_contents(chrome->json, event, out);
	PRINT_LITERAL(out, "}\n");
	if (event->syscall && call->slot == RING_OPERATION_SLOT) {
		begin_operation_entry(chrome, 'e', event, call->end_time, out);
		PRINT_LITERAL(out, "}\n");
	}
}

/* The events come first, since some readers stop at a member that they do not know. */
static void begin(struct format *format, const struct trace_info *info, struct buffer *out)
{
	self_of(format)->info = *info;
	PRINT_LITERAL(out, "{\"traceEvents\":[\n");
}

static void finish(struct format *format, struct buffer *out)
{
	PRINT_LITERAL(out, "],\"displayTimeUnit\":\"ns\",\"otherData\":{\"tracer\":\"calltap\"");
	print_json_origin(out, &self_of(format)->info);
	PRINT_LITERAL(out, "}}\n");
}

static void destroy(struct format *format)
{
	struct chrome_format *chrome = self_of(format);

	HASH_DESTROY(chrome->tracks, free);
	chrome->json->destroy(chrome->json);
	free(chrome);
}

struct format *chrome_format_create(const struct format_options *options)
{
	struct chrome_format *chrome = allocate(sizeof(*chrome));

	chrome->format = (struct format){ write_event, destroy, begin, .finish = finish };
	chrome->json = json_format_create(options);
	return &chrome->format;
}
