#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "cli/commands.h"

/* If a standard fd is closed, one of calltap's own must not take its number, nor the command get
 * it. */
static void reserve_standard_fds(void)
{
	int fd;

	while ((fd = open("/", O_PATH | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
		continue;
	close_indirect(&fd);
}

/* Page faults on the heap would be a third of start-up. */
static void use_huge_pages(void)
{
	enum {
		HEAP_STEP = 32 << 20
	};
	char *start = sbrk(0);

	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, HEAP_STEP / 4 - 1);
	mallopt(M_TOP_PAD, HEAP_STEP);
	mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);

	void *volatile growth = malloc(HEAP_STEP / 32);
	madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
	free(growth);
}

static int run(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*main)(int argc, char **argv);
	} commands[] = { { "trace", trace_main },   { "record", trace_main },
			 { "strace", strace_main }, { "probe", probe_main },
			 { "list", list_main },	    { "doctor", doctor_main } };

	if (argc && !strcmp(basename(argv[0]), "strace"))
		return strace_main(argc, argv);
	for (size_t i = 0; argc > 1 && i < COUNT_OF(commands); i++)
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].main(argc - 1, argv + 1);
	return trace_main(argc, argv);
}

int main(int argc, char **argv)
{
	reserve_standard_fds();
	use_huge_pages();

	int status = run(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		return error_report(failure("cannot write to standard output: %m"));
	return status;
}
