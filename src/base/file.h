#pragma once

#include <fcntl.h>

#include "base/buffer.h"
#include "base/error.h"

/* Reads a text file whose path is given as by printf. Returns NULL, with errno set, on failure. */
char *read_file_at(int directory, const char *path_format, ...) PRINTF_LIKE(2);
#define read_file(...) read_file_at(AT_FDCWD, __VA_ARGS__)
/* Appends the bytes of any file. Returns false, with errno set, on failure. */
bool read_whole_file(int directory, const char *path, struct buffer *contents);

/* Searches PATH as a shell does. Returns 0, or an errno. Either way the caller frees `path`. */
int find_executable(const char *name, char **path);
