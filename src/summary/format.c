/* The format that feeds a summary with events, and prints it at the end. */
#include "base/memory.h"
#include "output/print.h"
#include "summary/tables.h"

struct summary_format {
	struct format format;
	struct summary *summary;
	struct format *lines;
	enum abi_id native_abi;
	/* The next table to print, once the trace has ended. */
	struct table *unprinted;
};

static struct summary_format *self_of(struct format *format)
{
	return container_of(format, struct summary_format, format);
}

static void begin(struct format *format, const struct trace_info *info, struct buffer *out)
{
	struct summary_format *self = self_of(format);

	self->native_abi = info->native_abi;
	if (self->lines->begin)
		self->lines->begin(self->lines, info, out);
}

static bool gets_line(const struct summary_options *options, const struct event *event)
{
	/* strace says when it attaches to a task. */
	if (options->style == SUMMARY_STRACE && is_notice(event))
		return true;
	return options->place == SUMMARY_AFTER_LINES || event->record->kind == RECORD_LOST ||
	       is_variable(event);
}

static void write_event(struct format *format, const struct event *event, struct buffer *out)
{
	struct summary_format *self = self_of(format);

	summary_add_event(self->summary, event);
	if (gets_line(&self->summary->options, event))
		self->lines->write(self->lines, event, out);
}

static void pause_lines(struct format *format, struct buffer *out)
{
	struct format *lines = self_of(format)->lines;

	if (lines->pause)
		lines->pause(lines, out);
}

/* The busiest comes last, where it stays on the screen. */
static int compare_tables(const struct table *left, const struct table *right)
{
	return ORDER_OF(left->events, right->events) ?: ORDER_OF(left->key.tid, right->key.tid) ?: ORDER_OF(left->key.cgroup, right->key.cgroup);
}

static int compare_rows(const void *left_row, const void *right_row)
{
	const struct row *left = left_row, *right = right_row;

	return ORDER_OF(right->statistics.timed.wall.total, left->statistics.timed.wall.total) ?: ORDER_OF(right->statistics.calls, left->statistics.calls) ?: strcmp(left->subject->name, right->subject->name) ?: ORDER_OF(left->subject->abi, right->subject->abi);
}

static bool print_next_table(struct format *format, struct buffer *out)
{
	struct summary_format *self = self_of(format);
	const struct summary *summary = self->summary;
	struct table *table = self->unprinted;

	if (!table)
		return false;
	self->unprinted = table->hh.next;
	BUFFER_SORT(&table->rows, struct row, compare_rows);
	if (summary->options.style == SUMMARY_STRACE)
		print_strace_table(&summary->options.strace, table, self->native_abi, out);
	else if (summary->options.style == SUMMARY_JSON)
		print_json_table(summary, table, out);
	else
		print_text_table(summary, table, out);
	return true;
}

static void finish(struct format *format, struct buffer *out)
{
	struct summary_format *self = self_of(format);
	struct summary *summary = self->summary;

	if (self->lines->finish)
		self->lines->finish(self->lines, out);
	HASH_SORT(summary->tables, compare_tables);
	self->unprinted = summary->tables;
	if (summary->options.style != SUMMARY_TEXT)
		return;
	PRINT_LITERAL(out, "\n Summary of events:\n\n");
	if (!summary->tables)
		PRINT_LITERAL(out, " none\n\n");
}

static void destroy(struct format *format)
{
	struct summary_format *self = self_of(format);

	self->lines->destroy(self->lines);
	free(self);
}

struct format *summary_format_create(struct summary *summary, struct format *lines)
{
	struct summary_format *self = allocate(sizeof(*self));

	*self = (struct summary_format){ { write_event, destroy, begin, pause_lines, finish,
					   .write_more = print_next_table },
					 summary,
					 lines };
	return &self->format;
}
