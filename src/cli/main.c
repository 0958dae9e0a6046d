#include <fcntl.h>
#include <stdio.h>
#include <string.h>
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

static int run(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*main)(int argc, char **argv);
	} commands[] = { { "trace", trace_main },
			 { "record", trace_main },
			 { "strace", strace_main },
			 { "list", list_main },
			 { "doctor", doctor_main } };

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

	int status = run(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		return error_report(failure("cannot write to standard output: %m"));
	return status;
}
