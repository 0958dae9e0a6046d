/* A summary as text, in perf trace's layout. */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "output/print.h"
#include "summary/tables.h"

enum {
	NAME_WIDTH = 15,
	INDENT = 3
};

enum figure {
	CALLS,
	ERRORS,
	READ,
	WRITTEN,
	/* The rest need a timed call. */
	TOTAL,
	LEAST,
	MEAN,
	MOST,
	DEVIATION,
	MEDIAN,
	TAIL,
	FIGURE_COUNT
};

static const struct column {
	const char *title, *unit;
	int width;
	int decimals;
	bool is_for_files, is_for_calls;
} columns[FIGURE_COUNT] = {
	[CALLS] = { "calls", "", 8, 0, true, true },
	[ERRORS] = { "errors", "", 7, 0, true, true },
	[READ] = { "read", "(bytes)", 11, 0, true, false },
	[WRITTEN] = { "written", "(bytes)", 11, 0, true, false },
	[TOTAL] = { "total", "(msec)", 9, 3, true, true },
	[LEAST] = { "min", "(msec)", 9, 4, false, true },
	[MEAN] = { "avg", "(msec)", 9, 4, false, true },
	[MOST] = { "max", "(msec)", 9, 4, true, true },
	[DEVIATION] = { "stddev", "(%)", 7, 2, false, true },
	[MEDIAN] = { "p50", "(msec)", 9, 4, false, true },
	[TAIL] = { "p99", "(msec)", 9, 4, false, true },
};

struct layout {
	/* A path is too long to come first. */
	bool is_by_file;
	int name_width;
	/* 0 for a column that is left out. */
	int widths[FIGURE_COUNT];
};

/* What perf calls stddev: the standard error of the mean, as a percentage of the mean. */
static double relative_error(const struct statistics *statistics)
{
	const struct tally *timed = &statistics->timed;

	if (!timed->wall.total)
		return 0;
	return 100 * statistics_deviation(statistics) * sqrt((double)timed->calls) /
	       (double)timed->wall.total;
}

static uint64_t number_of(const struct row *row, enum figure figure)
{
	const struct statistics *statistics = &row->statistics;

	switch (figure) {
	case CALLS:
		return statistics->calls;
	case ERRORS:
		return statistics->errors;
	case READ:
		return row->subject->read_bytes;
	case WRITTEN:
		return row->subject->written_bytes;
	case TOTAL:
		return statistics->timed.wall.total;
	case LEAST:
		return statistics->timed.wall.least;
	case MEAN:
		return statistics_mean(statistics);
	case MOST:
		return statistics->timed.wall.most;
	default:
		return statistics_percentile(statistics, figure == MEDIAN ? 50 : 99);
	}
}

static void print_figure(const struct row *row, enum figure figure, int width, struct buffer *out)
{
	int decimals = columns[figure].decimals;

	if (figure >= TOTAL && !row->statistics.timed.calls)
		buffer_printf(out, "%*s", width, "-");
	else if (figure == DEVIATION)
		buffer_printf(out, "%*.*f%%", width - 1, decimals,
			      relative_error(&row->statistics));
	else if (decimals)
		buffer_printf(out, "%*.*f", width, decimals,
			      (double)number_of(row, figure) / NS_PER_MS);
	else
		buffer_printf(out, "%*" PRIu64, width, number_of(row, figure));
}

static void print_subject(const struct subject *subject, struct buffer *out)
{
	print_escaped(out, subject->name, strlen(subject->name), '\0');
	if (subject->kind == SUBJECT_SYSCALL && subject->abi == ABI_I386)
		PRINT_LITERAL(out, "[i386]");
	if (subject->details)
		buffer_printf(out, " %s", subject->details);
}

/* Measures by printing at the end of `scratch`, which it leaves as it was. */
static struct layout lay_out(const struct table *table, bool is_by_file, struct buffer *scratch)
{
	struct layout layout = { is_by_file, NAME_WIDTH };
	size_t start = scratch->size;

	BUFFER_FOR_EACH (const struct row, row, &table->rows) {
		print_subject(row->subject, scratch);
		layout.name_width = MAX(layout.name_width, (int)(scratch->size - start));
		scratch->size = start;
	}
	for (int figure = 0; figure < FIGURE_COUNT; figure++) {
		const struct column *column = &columns[figure];

		if (!(is_by_file ? column->is_for_files : column->is_for_calls))
			continue;
		layout.widths[figure] = column->width;
		BUFFER_FOR_EACH (const struct row, row, &table->rows) {
			print_figure(row, figure, 1, scratch);
			layout.widths[figure] =
				MAX(layout.widths[figure], (int)(scratch->size - start));
			scratch->size = start;
		}
	}
	return layout;
}

static void print_title(const struct summary *summary, const struct table *table,
			struct buffer *out)
{
	const char *path = table->cgroup_path;

	if (summary->options.mode == SUMMARY_BY_THREAD) {
		buffer_append_char(out, ' ');
		print_escaped(out, table->comm, strnlen(table->comm, COMM_SIZE), '\0');
		buffer_printf(out, " (%u)", table->key.tid);
	} else if (summary->options.mode != SUMMARY_BY_CGROUP) {
		PRINT_LITERAL(out, " total");
	} else if (path) {
		PRINT_LITERAL(out, " cgroup ");
		print_escaped(out, path, strlen(path), '\0');
	} else if (table->key.cgroup) {
		buffer_printf(out, " cgroup with id %" PRIu64, table->key.cgroup);
	} else {
		PRINT_LITERAL(out, " unknown cgroup");
	}
	buffer_printf(out, ", %" PRIu64 " events, %.1f%%\n\n", table->events,
		      100 * (double)table->events / (double)summary->events);
}

static void print_header(const struct layout *layout, struct buffer *out)
{
	int lead = layout->is_by_file ? 0 : layout->name_width;

	buffer_printf(out, "%*s%-*s", INDENT, "", lead, lead ? "syscall" : "");
	for (int figure = 0; figure < FIGURE_COUNT; figure++)
		if (layout->widths[figure])
			buffer_printf(out, " %*s", layout->widths[figure], columns[figure].title);
	buffer_printf(out, "%s\n%*s", lead ? "" : " file", INDENT + lead, "");
	for (int figure = 0; figure < FIGURE_COUNT; figure++)
		if (layout->widths[figure])
			buffer_printf(out, " %*s", layout->widths[figure], columns[figure].unit);
	buffer_printf(out, "\n%*s", INDENT, "");
	buffer_repeat(out, '-', (size_t)lead);
	for (int figure = 0; figure < FIGURE_COUNT; figure++) {
		buffer_repeat(out, ' ', layout->widths[figure] > 0);
		buffer_repeat(out, '-', (size_t)layout->widths[figure]);
	}
	buffer_append_string(out, lead ? "\n" : " ---------------\n");
}

static void print_row(const struct layout *layout, const struct row *row, struct buffer *out)
{
	buffer_repeat(out, ' ', INDENT);
	if (!layout->is_by_file) {
		size_t start = out->size;

		print_subject(row->subject, out);
		print_padding(out, out->size - start, (size_t)layout->name_width);
	}
	for (int figure = 0; figure < FIGURE_COUNT; figure++) {
		if (!layout->widths[figure])
			continue;
		buffer_append_char(out, ' ');
		print_figure(row, figure, layout->widths[figure], out);
	}
	if (layout->is_by_file) {
		buffer_append_char(out, ' ');
		print_subject(row->subject, out);
	}
	buffer_append_char(out, '\n');
}

static void print_errors(const struct statistics *statistics, struct buffer *out)
{
	for (const struct bin *bin = first_error_bin(statistics);
	     statistics->errors && bin < statistics->bins + statistics->bin_count; bin++) {
		PRINT_LITERAL(out, "\t\t\t\t");
		print_error_name(out, bin->key - FIRST_ERROR_BIN);
		buffer_printf(out, ": %" PRIu64 "\n", (uint64_t)bin->count);
	}
}

void print_text_table(const struct summary *summary, const struct table *table, struct buffer *out)
{
	struct layout layout = lay_out(table, summary->options.mode == SUMMARY_BY_FILE, out);

	if (!layout.is_by_file)
		print_title(summary, table, out);
	print_header(&layout, out);
	BUFFER_FOR_EACH (const struct row, row, &table->rows) {
		print_row(&layout, row, out);
		if (summary->options.shows_errors)
			print_errors(&row->statistics, out);
		if (summary->options.shows_histograms)
			print_histogram(&row->statistics, out);
	}
	buffer_append_char(out, '\n');
}
