#include "output/printer.h"

#include "base/memory.h"
#include "output/origin.h"

enum {
	FLUSH_SIZE = 128 << 10
};

void printer_write_pending(struct printer *printer)
{
	if (printer->owes_origin)
		printer->owes_origin =
			!add_json_origin(&printer->destination->pending, &printer->info);
	printer->error = printer->error ?: destination_flush(printer->destination);
	if (printer->task_files)
		printer->error = printer->error ?: task_files_flush(printer->task_files);
	printer->sink.is_done = printer->error;
}

static void write_if_full(struct printer *printer)
{
	if (printer->destination->pending.size >= FLUSH_SIZE)
		printer_write_pending(printer);
}

static struct error *print_to_task_file(const struct printer *printer, const struct event *event)
{
	struct buffer *out;

	TRY(task_files_begin_event(printer->task_files, event->record, &out));
	printer->format->write(printer->format, event, out);
	return task_files_end_event(printer->task_files, event->record);
}

static void print_event(struct event_sink *sink, const struct event *event)
{
	struct printer *printer = container_of(sink, struct printer, sink);

	if (sink->is_done)
		return;
	if (printer->task_files && event->record->kind != RECORD_LOST) {
		printer->error = print_to_task_file(printer, event);
		sink->is_done = printer->error;
		return;
	}
	printer->format->write(printer->format, event, &printer->destination->pending);
	write_if_full(printer);
}

void printer_init(struct printer *printer, struct format *format, struct destination *destination)
{
	*printer = (struct printer){ { print_event }, format, destination };
}

struct error *printer_begin(struct printer *printer, const struct trace_info *info)
{
	printer->info = *info;
	TRY(destination_begin(printer->destination));
	if (printer->format->begin)
		printer->format->begin(printer->format, info, &printer->destination->pending);
	return NULL;
}

void printer_flush(struct printer *printer)
{
	if (printer->format->pause)
		printer->format->pause(printer->format, &printer->destination->pending);
	printer_write_pending(printer);
}

struct error *printer_finish(struct printer *printer)
{
	struct format *format = printer->format;
	struct buffer *out = &printer->destination->pending;

	if (format->finish)
		format->finish(format, out);
	while (format->write_more && !printer->error && format->write_more(format, out))
		write_if_full(printer);
	printer_write_pending(printer);

	struct error *error = printer->error;
	printer->error = NULL;
	return error;
}
