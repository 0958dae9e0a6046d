#include <stdio.h>

#include "cli/commands.h"
#include "cli/option_groups.h"

static const char usage[] =
	"Usage: calltap [trace] [OPTIONS] [--] COMMAND...   run and trace a command\n"
	"       calltap OPTIONS                             trace the targets named, or the "
	"system\n"
	"       calltap list [GLOB]                         the syscalls and classes that -e "
	"takes\n"
	"       calltap doctor                              what this kernel and user allow\n";

static const char examples[] =
	"  sudo calltap make -j8                 every call of a command and its descendants\n"
	"  sudo calltap -e 'open*' --failure ls  the files that it looks for in vain\n"
	"  sudo calltap -p 1234 --duration 10    a running process's calls of 10 ms or more\n";

static void print_option(const struct option_spec *spec)
{
	enum {
		HELP_COLUMN = 28
	};
	int width = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");

	width += printf("--%s %s", spec->name, spec->value ?: "");
	printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", spec->help);
}

void print_short_help(void)
{
	printf("%s\n%s\nAll options: calltap --help\n", usage, examples);
}

void print_help(void)
{
	fputs(usage, stdout);
	for (const struct option_group *const *group = option_groups; *group; group++) {
		printf("\n%s:\n", (*group)->title);
		for (const struct option_spec *spec = (*group)->specs; spec->name; spec++)
			print_option(spec);
	}
	printf("\nExamples:\n%s", examples);
}
