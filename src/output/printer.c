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
	printer->sink.is_done = printer->error;
}

static void write_if_full(struct printer *printer)
{
	if (printer->destination->pending.size >= FLUSH_SIZE)
		printer_write_pending(printer);
}

static void print_event(struct event_sink *sink, const struct event *event)
{
	struct printer *printer = container_of(sink, struct printer, sink);

	if (sink->is_done)
		return;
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
