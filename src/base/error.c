#include "base/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"

const char *speaker = "calltap";

struct error *error_create(enum exit_status status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *message = format_string_v(format, arguments);
	va_end(arguments);

	struct error *error = allocate(sizeof(*error));
	*error = (struct error){ status, message };
	return error;
}

void error_destroy(struct error *error)
{
	if (error)
		free(error->message);
	free(error);
}

int error_report(struct error *error)
{
	int status = error->status;

	say("%s", error->message);
	error_destroy(error);
	return status;
}

void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *line = format_string_v(format, arguments);
	va_end(arguments);

	/* Messages quote names that other programs chose. */
	for (char *c = line; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = '?';
	fprintf(stderr, "%s: %s\n", speaker, line);
	free(line);
}
