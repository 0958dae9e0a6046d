#pragma once

#include <fcntl.h>

#include "base/error.h"

/* Reads a text file whose path is given as by printf. Returns NULL, with errno set, on failure. */
char *read_file_at(int directory, const char *path_format, ...) PRINTF_LIKE(2);
#define read_file(...) read_file_at(AT_FDCWD, __VA_ARGS__)
