#include "expect.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The test finds each TRACED call by this one, just before it. */
enum {
	MARKER_FD = -7777
};

static const char *last_name;
static long last_result;

void mark_next_call(void)
{
	syscall(NR_close, MARKER_FD);
}

long traced(const char *name, long number, long a, long b, long c, long d, long e, long f)
{
	mark_next_call();

	long result = syscall(number, a, b, c, d, e, f);
	last_result = result == -1 ? -errno : result;
	last_name = name;
	return last_result;
}

void expect_call(const char *result, const char *format, ...)
{
	va_list arguments;

	printf("%s(", last_name);
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	if (last_result < 0 && last_result > -4096)
		printf(") = -1 %s (%s)\n", strerrorname_np((int)-last_result),
		       strerror((int)-last_result));
	else if (result)
		printf(") = %s\n", result);
	else
		printf(") = %ld\n", last_result);
	fflush(stdout);
}

void give_up(const char *condition, const char *file, int line)
{
	fprintf(stderr, "%s:%d: %s: %m\n", file, line, condition);
	exit(EXIT_FAILURE);
}

const char *text(const char *format, ...)
{
	static char slots[16][2 * PATH_MAX];
	static unsigned uses;
	char *slot = slots[uses++ % 16];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(slot, sizeof(slots[0]), format, arguments);
	va_end(arguments);
	return slot;
}

const char *fd_text(int fd)
{
	char link[32], target[PATH_MAX];

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);

	ssize_t length = readlink(link, target, sizeof(target));
	REQUIRE(length > 0);
	return text("%d<%.*s>", fd, (int)length, target);
}

const char *own_pid_text(void)
{
	char name[16];

	REQUIRE(!prctl(PR_GET_NAME, name));
	return text("%d (%s)", getpid(), name);
}

void *at_page_end(const void *bytes, size_t size)
{
	size_t page = (size_t)getpagesize(), mapped = (size / page + 1) * page;
	char *start = mmap(NULL, mapped + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	REQUIRE(start != MAP_FAILED && !mprotect(start, mapped, PROT_READ | PROT_WRITE));
	return memcpy(start + mapped - size, bytes, size);
}

void *unmapped(void)
{
	return at_page_end("", 0);
}

bool in_guest(void)
{
	return getenv("CALLTAP_GUEST");
}
