/* --filter's expressions. docs/filters.md has the language. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "event/event.h"
#include "wire/prefilter.h"

enum relation {
	IS_EQUAL,
	IS_UNEQUAL,
	IS_AT_MOST,
	IS_AT_LEAST,
	IS_LESS,
	IS_GREATER,
	SHARES_BITS,
	MATCHES_GLOB,
};

/* What every event has, beside its arguments. */
enum property {
	PROPERTY_NONE,
	PROPERTY_RESULT,
	PROPERTY_ERROR,
	PROPERTY_DURATION,
	PROPERTY_PID,
	PROPERTY_TID,
	PROPERTY_CPU,
	PROPERTY_COMM,
};

enum {
	MOST_COMPARISONS = 64,
	LONGEST_FIELD_PATH = 8,
	/* Stands for a NUL, which would end a glob or its text. */
	GLOB_NUL = '\1',
};

struct comparison {
	/* The names of an argument and of what is inside it. */
	struct name path[LONGEST_FIELD_PATH];
	unsigned depth;
	enum property property;
	enum relation relation;
	/* Without its quotes and escapes. */
	struct name text;
	bool is_number;
	uint64_t number;
	/* Where the field and the value are in the expression. */
	const char *field_place, *value_place;
};

struct clause {
	enum {
		CLAUSE_COMPARISON,
		CLAUSE_NOT,
		CLAUSE_AND,
		CLAUSE_OR
	} kind;
	unsigned comparison;
	const struct clause *left, *right;
};

struct condition {
	const char *text;
	const struct clause *root;
	struct comparison comparisons[MOST_COMPARISONS];
	unsigned count;
};

/* condition_parse.c. The condition is kept in `arena`, and refers to `text`. */
struct error *condition_parse(const char *text, struct arena *arena,
			      const struct condition **condition);
struct error *condition_error(const struct condition *condition, const char *place,
			      const char *format, ...) PRINTF_LIKE(3);

/* condition_match.c. A begun call matches only if nothing that is still to come could change that.
 */
bool condition_matches(const struct condition *condition, const struct event *event,
		       const struct limits *limits);
/* The value, as one of that integer type. Returns false if it is neither a number nor its names. */
bool comparison_number(const struct comparison *comparison, const struct type *integer,
		       uint64_t *number);
bool relation_holds(enum relation relation, int order);

/*
 * condition_check.c. Each field must be among some of the `parameters`, an array of pointers to
 * struct types, and be able to have the value that it is compared with.
 */
struct error *condition_check(const struct condition *condition, const struct buffer *parameters,
			      bool has_calls);

/* prefilter.c. Adds tests that drop only calls that would not match. `used` counts them. */
void prefilter_add(struct prefilter *prefilter, uint16_t *used, const struct condition *condition,
		   const struct abi *abi, const struct syscall *syscall, uint16_t first_tests[2]);
