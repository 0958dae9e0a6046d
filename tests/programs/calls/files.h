/* What the programs for calls on files share. */
#pragma once

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "expect.h"

/* A small number for a 64-bit parameter. */
#ifdef __i386__
#define WIDE(number) number, 0
#else
#define WIDE(number) number
#endif

static inline int create_file(const char *name, const char *contents)
{
	int fd = open(name, O_RDWR | O_CREAT | O_EXCL, 0600);

	REQUIRE(fd >= 0 && pwrite(fd, contents, strlen(contents), 0) >= 0);
	return fd;
}

/* How an output prints: decoded if the call succeeded, and otherwise as its address. */
static inline const char *output(long result, const void *address, const char *decoded)
{
	return result < 0 ? text("%p", address) : decoded;
}

/* A field that follows another, and is left out when it is zero. */
static inline const char *unless_zero(const char *name, unsigned long long value)
{
	return value ? text(", %s: %llu", name, value) : "";
}
