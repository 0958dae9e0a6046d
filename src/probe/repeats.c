/*
 * Where lines begin. A line has several statements, and an optimizer may repeat them all, as when
 * it unrolls a loop. A probe belongs on the first statement and on each repeat of it.
 */
#include "probe/statements.h"

#include "probe/loops.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

enum {
	/* So many positions in the same order are a repeat, and not two lines interleaved. */
	TELLING_SEQUENCE = 3
};

/* Statements in a row that have one position, as those of a macro do. */
struct run {
	const struct statement *first;
	size_t length;
	bool is_kept;
};

/* A function's cold code may lie below its entry, but runs after it. */
static int compare_addresses(const void *left, const void *right)
{
	const struct statement *a = left, *b = right;

	return COMPARE(a->owner.entry, b->owner.entry)
		       ?: COMPARE((uintptr_t)a->owner.die.addr, (uintptr_t)b->owner.die.addr)
		       ?: COMPARE(a->address - a->owner.entry, b->address - b->owner.entry)
		       ?: COMPARE(a->view, b->view);
}

static int compare_lines(const void *left, const void *right)
{
	const struct run *a = *(struct run *const *)left, *b = *(struct run *const *)right;

	return COMPARE(a->first->line, b->first->line) ?: COMPARE(a, b);
}

static bool is_same_line(const struct statement *a, const struct statement *b)
{
	return a->owner.die.addr == b->owner.die.addr && a->line == b->line;
}

static bool is_same_position(const struct statement *a, const struct statement *b)
{
	return is_same_line(a, b) && a->column == b->column;
}

/* An empty run stands at each end, so that every other has neighbours. */
static void find_runs(const struct buffer *statements, struct buffer *runs)
{
	struct run run = { 0 };

	BUFFER_FOR_EACH (const struct statement, each, statements) {
		if (!run.first || !is_same_position(run.first, each)) {
			BUFFER_PUSH(runs, run);
			run = (struct run){ each, 1 };
		} else {
			/* Those at the entry have been collected twice. */
			run.length += compare_addresses(each - 1, each) != 0;
		}
	}
	BUFFER_PUSH(runs, run);
	run = (struct run){ 0 };
	BUFFER_PUSH(runs, run);
}

static bool is_alike(const struct run *a, const struct run *b)
{
	return a->length && a->length == b->length && is_same_position(a->first, b->first);
}

static int count_alike(const struct run *a, const struct run *b, ptrdiff_t step)
{
	int count = 0;

	while (count < TELLING_SEQUENCE && is_alike(a += step, b += step))
		count++;
	return count;
}

/* clang calls it a statement whenever the line changes, also when it comes back to one. */
static bool repeats(const struct run *run, const struct run *original)
{
	Dwarf_Die outer = run->first->owner.outer;

	if (!is_alike(run, original) || !run->first->column || !function_is_optimized(&outer))
		return false;
	return function_marks_statements(&outer) ||
	       count_alike(run, original, -1) + 1 + count_alike(run, original, 1) >=
		       TELLING_SEQUENCE;
}

static bool has_kept_run(const struct loop *loop, struct run *const *line, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (line[i]->is_kept && loop_holds(loop, line[i]->first->address))
			return true;
	return false;
}

/* Whether the run is in a loop, none of whose turns would show, and has a twin that does. */
static bool is_in_missed_loop(struct loops *loops, const struct run *run, struct run *const *line,
			      size_t count)
{
	const struct loop *loop = loop_at(loops, run->first->address);

	if (!loop || has_kept_run(loop, line, count))
		return false;
	for (size_t i = 0; i < count; i++) {
		if (line[i] == run || !is_same_position(line[i]->first, run->first))
			continue;
		loop = loop_at(loops, line[i]->first->address);
		if (line[i]->is_kept || (loop && has_kept_run(loop, line, count)))
			return true;
	}
	return false;
}

/* `line` has the runs of one line. clang may peel a loop's first turn, or copy the whole loop. */
static void choose_runs(struct loops *loops, struct run *const *line, size_t count)
{
	Dwarf_Die outer = line[0]->first->owner.outer;
	bool needs_loops = count > 1 && function_is_optimized_by_llvm(&outer);

	for (size_t i = 0; i < count; i++)
		line[i]->is_kept = !i || repeats(line[i], line[0]);
	for (size_t i = 0; needs_loops && i < count; i++)
		line[i]->is_kept =
			line[i]->is_kept || is_in_missed_loop(loops, line[i], line, count);
}

void keep_line_beginnings(const struct image *image, struct buffer *statements)
{
	AUTO_BUFFER struct buffer all = *statements;
	AUTO_BUFFER struct buffer runs = { 0 };
	AUTO_BUFFER struct buffer by_line = { 0 };
	AUTO_LOOPS struct loops loops = { image };

	*statements = (struct buffer){ 0 };
	BUFFER_SORT(&all, struct statement, compare_addresses);
	find_runs(&all, &runs);
	BUFFER_FOR_EACH (struct run, run, &runs)
		if (run->length)
			buffer_append(&by_line, &run, sizeof(struct run *));
	BUFFER_SORT(&by_line, struct run *, compare_lines);

	struct run **sorted = BUFFER_ELEMENTS(&by_line, struct run *);
	for (size_t start = 0, end = 0; start < BUFFER_COUNT(&by_line, struct run *); start = end) {
		while (end < BUFFER_COUNT(&by_line, struct run *) &&
		       is_same_line(sorted[start]->first, sorted[end]->first))
			end++;
		choose_runs(&loops, sorted + start, end - start);
	}
	BUFFER_FOR_EACH (struct run *, run, &by_line)
		if ((*run)->is_kept)
			buffer_append(statements, (*run)->first, sizeof(struct statement));
}
