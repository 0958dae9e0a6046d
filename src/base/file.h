#pragma once

#include "base/error.h"

/* Reads a text file whose path is given as by printf. Returns NULL, with errno set, on failure. */
char *read_file(const char *path_format, ...) PRINTF_LIKE(1);
