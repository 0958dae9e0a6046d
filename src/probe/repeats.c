/*
 * Where lines begin. A line has several statements, and an optimizer may repeat them all, as when
 * it unrolls a loop. A probe belongs on the first statement and on each repeat of it.
 */
#include "probe/statements.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

enum {
	/* So many positions in the same order are a repeat, and not two lines interleaved. */
	TELLING_SEQUENCE = 3
};

/* Statements in a row that have one position, as those of a macro do. */
struct run {
	const struct statement *first;
	size_t length;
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

void keep_line_beginnings(struct buffer *statements)
{
	AUTO_BUFFER struct buffer all = *statements;
	AUTO_BUFFER struct buffer runs = { 0 };
	AUTO_BUFFER struct buffer by_line = { 0 };
	const struct run *original = NULL;

	*statements = (struct buffer){ 0 };
	BUFFER_SORT(&all, struct statement, compare_addresses);
	find_runs(&all, &runs);
	BUFFER_FOR_EACH (struct run, run, &runs)
		if (run->length)
			buffer_append(&by_line, &run, sizeof(struct run *));
	BUFFER_SORT(&by_line, struct run *, compare_lines);
	BUFFER_FOR_EACH (struct run *, each, &by_line) {
		const struct run *run = *each;

		if (!original || !is_same_line(original->first, run->first))
			original = run;
		if (run == original || repeats(run, original))
			buffer_append(statements, run->first, sizeof(*run->first));
	}
}
