/* Matching what a user typed against the names of functions and files. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

struct name_pattern {
	/* Without spaces. */
	const char *text;
	bool is_glob, has_parameters;
	/* What every name that matches contains, or NULL: `push` for `std::queue<int>::push`. */
	const char *identifier;
};

struct name_pattern name_pattern_for(struct arena *arena, const char *typed);
/* A C++ name matches with or without its scopes, template arguments and parameters. */
bool name_matches(const struct name_pattern *pattern, const char *name);
/* As its source has it: demangled, and without the ending of a copy such as `.isra.0`. */
const char *source_name(struct arena *arena, const char *name);

/* Whether the compiler made it from a function, and may have changed how that is called. */
bool is_clone_name(const char *name);
/* Whether it is not where a call begins: a function's cold or split-off part, or its padding. */
bool is_fragment_name(const char *name);

bool path_matches(const char *typed, const char *path);
char *without_spaces(struct arena *arena, const char *text);
