/* Turns a program's source into an object, with clang or from the cache. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

struct compiler {
	/* NULL: the clang on PATH. */
	const char *path;
	/* An array of char *, which it owns. */
	struct buffer options;
};

/* Splits `text` into words as a shell would, but expands nothing. */
void compiler_add_options(struct compiler *compiler, const char *text);
void compiler_deinit(struct compiler *compiler);

/* clang's diagnostics go straight to standard error. */
struct error *compile_program(const struct compiler *compiler, const char *source,
			      struct buffer *object);
