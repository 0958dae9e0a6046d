#include "base/memory.h"

#include <stdio.h>
#include <unistd.h>

void out_of_memory(void)
{
	fputs("calltap: out of memory\n", stderr);
	_exit(EXIT_FAILURE);
}

static void *checked(void *memory)
{
	if (!memory)
		out_of_memory();
	return memory;
}

void *allocate(size_t size)
{
	return checked(calloc(1, size ?: 1));
}

void *reallocate(void *memory, size_t size)
{
	return checked(realloc(memory, size ?: 1));
}

char *format_string_v(const char *format, va_list arguments)
{
	char *text;

	return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_string(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = format_string_v(format, arguments);
	va_end(arguments);
	return text;
}

void free_indirect(void *pointer)
{
	free(*(void **)pointer);
}

void close_indirect(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}
