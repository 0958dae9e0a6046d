#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/option_groups.h"

/* If a standard fd is closed, one of calltap's own must not take its number, nor the command get
 * it. */
static void reserve_standard_fds(void)
{
	int fd;

	while ((fd = open("/", O_PATH | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
		continue;
	close_indirect(&fd);
}

const struct subcommand subcommands[] = {
	{ "trace", trace_main, option_groups },
	{ "record", trace_main, option_groups },
	{ "strace", strace_main, strace_groups },
	{ "probe", probe_main, probe_groups },
	{ "list", list_main },
	{ "doctor", doctor_main },
	{ "--complete", complete_main },
	{ "--manual", manual_main },
	{ 0 },
};

const struct subcommand *find_subcommand(const char *name)
{
	for (const struct subcommand *command = subcommands; command->name; command++)
		if (!strcmp(name, command->name))
			return command;
	return NULL;
}

static int run(int argc, char **argv)
{
	const struct subcommand *command = argc > 1 ? find_subcommand(argv[1]) : NULL;

	if (argc && !strcmp(basename(argv[0]), "strace"))
		return strace_main(argc, argv);
	return command ? command->main(argc - 1, argv + 1) : trace_main(argc, argv);
}

int main(int argc, char **argv)
{
	reserve_standard_fds();

	int status = run(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		return error_report(failure("cannot write to standard output: %m"));
	return status;
}
