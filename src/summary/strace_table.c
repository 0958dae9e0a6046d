/* The table of `strace -c`. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/memory.h"
#include "summary/tables.h"

enum column_id {
	END,
	PERCENT,
	TOTAL,
	LEAST,
	MOST,
	MEAN,
	/* The same four on the wall clock, with or without -w. */
	WALL_TOTAL,
	WALL_LEAST,
	WALL_MOST,
	WALL_MEAN,
	CALLS,
	ERRORS,
	SYSCALL,
	/* Only to sort by. */
	NOTHING,
};

_Static_assert((int)SYSCALL == STRACE_COLUMNS, "a table has room for each column once");

static const struct column {
	const char *title;
	int width;
	/* Each is also taken with `_` in place of `-`. */
	const char *names[4];
} columns[] = {
	[PERCENT] = { "% time", 6, { "time-percent", "time" } },
	[TOTAL] = { "seconds", 11, { "total-time", "time-total" } },
	[LEAST] = { "shortest", 8, { "min-time", "time-min", "shortest" } },
	[MOST] = { "longest", 8, { "max-time", "time-max", "longest" } },
	[MEAN] = { "usecs/call", 11, { "avg-time", "time-avg" } },
	[WALL_TOTAL] = { "wall-total", 11, { "wall-total", "total-wall" } },
	[WALL_LEAST] = { "wall-min", 8, { "wall-min", "min-wall" } },
	[WALL_MOST] = { "wall-max", 8, { "wall-max", "max-wall" } },
	[WALL_MEAN] = { "wall-avg", 11, { "wall-avg", "avg-wall" } },
	[CALLS] = { "calls", 9, { "calls", "count" } },
	[ERRORS] = { "errors", 9, { "errors", "error" } },
	[SYSCALL] = { "syscall", 16, { "name", "syscall", "syscall-name" } },
	[NOTHING] = { NULL, 0, { "nothing", "none" } },
};

static const uint8_t usual_columns[] = { PERCENT, TOTAL, MEAN, CALLS, ERRORS, SYSCALL, END };

static enum column_id column_called(const char *typed, size_t length)
{
	AUTO_FREE char *name = format_string("%.*s", (int)length, typed);

	for (char *at = name; (at = strchr(at, '_'));)
		*at = '-';
	for (int id = PERCENT; id <= NOTHING; id++)
		for (const char *const *known = columns[id].names; *known; known++)
			if (!strcmp(name, *known))
				return id;
	return END;
}

struct error *strace_table_set_order(struct strace_table *table, const char *name)
{
	table->order = column_called(name, strlen(name));
	if (!table->order)
		return usage_error(
			"-S: cannot sort by '%s'; use time, min-time, max-time, avg-time, "
			"calls, errors, name or nothing",
			name);
	return NULL;
}

struct error *strace_table_set_columns(struct strace_table *table, const char *list)
{
	size_t count = 0;

	memset(table->columns, END, sizeof(table->columns));
	for (const char *name = list, *end = list; count == 0 || *end; name = end + 1) {
		end = strchrnul(name, ',');

		int length = (int)(end - name);
		enum column_id id = column_called(name, (size_t)length);

		if (id == END || id == NOTHING)
			return usage_error(
				"-U: there is no column '%.*s'; use time-percent, total-time, "
				"min-time, max-time, avg-time, calls, errors or name",
				length, name);
		if (memchr(table->columns, id, count))
			return usage_error("-U: the column '%.*s' is named twice; name it once",
					   length, name);
		table->columns[count++] = id;
	}
	if (!memchr(table->columns, SYSCALL, count))
		table->columns[count] = SYSCALL;
	return NULL;
}

/* The rows of one ABI. */
struct sheet {
	const struct strace_table *options;
	const uint8_t *columns;
	int widths[SYSCALL + 1];
	/* Its subject is NULL. */
	struct row total;
};

/* Times are in nanoseconds. */
static uint64_t number_of(const struct strace_table *options, const struct row *row,
			  enum column_id id)
{
	const struct tally *timed = &row->statistics.timed;
	const struct spread *times =
		options->has_wall_time || id >= WALL_TOTAL ? &timed->wall : &timed->cpu;

	switch (id) {
	case END:
	case PERCENT:
	case TOTAL:
	case WALL_TOTAL:
		return times->total;
	case LEAST:
	case WALL_LEAST:
		return times->least;
	case MOST:
	case WALL_MOST:
		return times->most;
	case MEAN:
	case WALL_MEAN:
		return times->total / (timed->calls ?: 1);
	case CALLS:
		return row->statistics.calls;
	case ERRORS:
		return row->statistics.errors;
	default:
		return 0;
	}
}

static int compare_rows(const void *left_row, const void *right_row, void *context)
{
	const struct strace_table *options = context;
	const struct row *left = left_row, *right = right_row;
	int order = options->order == SYSCALL ? strcmp(left->subject->name, right->subject->name)
					      : ORDER_OF(number_of(options, right, options->order),
							 number_of(options, left, options->order));

	return order ?: ORDER_OF(left->subject->slot, right->subject->slot);
}

static void print_name_of(const struct subject *subject, struct buffer *out)
{
	if (subject && subject->is_unknown)
		buffer_printf(out, "syscall_%#x", subject->slot);
	else
		buffer_append_string(out, subject ? subject->name : "total");
}

static void print_cell(const struct sheet *sheet, const struct row *row, enum column_id id,
		       int width, struct buffer *out)
{
	uint64_t number = number_of(sheet->options, row, id);
	uint64_t whole = number_of(sheet->options, &sheet->total, TOTAL);
	size_t start = out->size;

	if (id == SYSCALL) {
		print_name_of(row->subject, out);
		buffer_repeat(out, ' ', (size_t)MAX(width - (int)(out->size - start), 0));
	} else if (id == PERCENT) {
		buffer_printf(out, "%*.2f", width,
			      row->subject ? 100 * (double)number / (double)(whole ?: 1) : 100);
	} else if (id == MEAN || id == WALL_MEAN) {
		buffer_printf(out, "%*" PRIu64, width, number / 1000);
	} else if (id < CALLS) {
		buffer_printf(out, "%*.6f", width, (double)number / NS_PER_SECOND);
	} else {
		/* Zero is left blank. */
		buffer_printf(out, "%*.0" PRIu64, width, number);
	}
}

static void widen_for(struct sheet *sheet, const struct row *row, struct buffer *scratch)
{
	size_t start = scratch->size;

	for (const uint8_t *id = sheet->columns; *id; id++) {
		print_cell(sheet, row, *id, 0, scratch);
		sheet->widths[*id] =
			MAX(sheet->widths[*id], (int)(scratch->size - start) + (*id == SYSCALL));
		scratch->size = start;
	}
}

/* Names are aligned to the left, so at the end of a line they need no padding. */
static int width_of(const struct sheet *sheet, const uint8_t *id)
{
	return *id == SYSCALL && !id[1] ? 0 : sheet->widths[*id];
}

static void print_titles(const struct sheet *sheet, struct buffer *out)
{
	for (const uint8_t *id = sheet->columns; *id; id++)
		buffer_printf(out, "%*s%c", width_of(sheet, id) * (*id == SYSCALL ? -1 : 1),
			      columns[*id].title, id[1] ? ' ' : '\n');
}

/* With no row, it prints a rule. */
static void print_line(const struct sheet *sheet, const struct row *row, struct buffer *out)
{
	for (const uint8_t *id = sheet->columns; *id; id++) {
		if (row)
			print_cell(sheet, row, *id, width_of(sheet, id), out);
		else
			buffer_repeat(out, '-', (size_t)sheet->widths[*id]);
		buffer_append_char(out, id[1] ? ' ' : '\n');
	}
}

static void print_sheet(const struct strace_table *options, struct row *rows, size_t count,
			struct buffer *out)
{
	struct sheet sheet = { options, options->columns[0] ? options->columns : usual_columns };
	struct statistics *total = &sheet.total.statistics;

	qsort_r(rows, count, sizeof(*rows), compare_rows, (void *)options);
	for (const struct row *row = rows; row < rows + count; row++) {
		total->calls += row->statistics.calls;
		total->errors += row->statistics.errors;
		if (row->statistics.timed.calls)
			tally_merge(&total->timed, &row->statistics.timed);
	}
	for (int id = PERCENT; id <= SYSCALL; id++)
		sheet.widths[id] = columns[id].width;
	for (const struct row *row = rows; row < rows + count; row++)
		widen_for(&sheet, row, out);
	widen_for(&sheet, &sheet.total, out);

	print_titles(&sheet, out);
	print_line(&sheet, NULL, out);
	for (const struct row *row = rows; row < rows + count; row++)
		print_line(&sheet, row, out);
	print_line(&sheet, NULL, out);
	print_line(&sheet, &sheet.total, out);
}

void print_strace_table(const struct strace_table *options, const struct table *table,
			enum abi_id native_abi, struct buffer *out)
{
	for (int is_compat = false; is_compat <= true; is_compat++) {
		AUTO_BUFFER struct buffer rows = { 0 };

		BUFFER_FOR_EACH (const struct row, row, &table->rows) {
			if ((row->subject->abi != native_abi) == is_compat)
				BUFFER_PUSH(&rows, *row);
		}
		if (rows.size && is_compat)
			buffer_append_string(out, "System call usage summary for 32 bit mode:\n");
		if (rows.size)
			print_sheet(options, BUFFER_ELEMENTS(&rows, struct row),
				    BUFFER_COUNT(&rows, struct row), out);
	}
}
