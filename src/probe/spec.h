/* A probe as it was typed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

struct probe_spec {
	/* All but the name and the arguments. */
	const char *place;
	/* Each may be NULL. */
	const char *name, *function, *file;
	enum {
		ON_ENTRY,
		ON_RETURN,
		ON_OFFSET,
		ON_LINES,   /* from `number` to `last_line`, counted from the function's if any */
		ON_PATTERN, /* the lines that match `pattern` */
		ON_MARKER,  /* `function` is its name, and `pattern` its provider */
	} kind;
	uint64_t number, last_line;
	const char *pattern;
	const char **arguments;
	size_t argument_count;
};

/* Only a listing takes a range of lines, or a file with no line. */
struct error *spec_parse(struct arena *arena, const char *text, bool is_listing,
			 struct probe_spec *spec);
/* The length of the `NAME=` that `text` starts with, or 0. */
size_t label_length(const char *text);
size_t identifier_length(const char *text);
