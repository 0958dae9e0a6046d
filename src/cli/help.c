#include <stdio.h>

#include "cli/commands.h"
#include "cli/option_groups.h"

const char usage_text[] =
	"Usage: calltap [trace] [OPTIONS] [--] COMMAND...   run and trace a command\n"
	"       calltap OPTIONS                             trace the targets named, or the "
	"system\n"
	"       calltap record [OPTIONS] [COMMAND...]       save the trace (-o, or calltap.data)\n"
	"       calltap -i FILE [OPTIONS]                   replay it, with any filter and format\n"
	"       calltap strace [FLAGS] COMMAND...           strace's flags and output\n"
	"       calltap probe -F|-L|-V|-D ...               the functions, lines and variables to "
	"probe\n"
	"       calltap list [GLOB]                         the events and classes that -e "
	"takes\n"
	"       calltap doctor                              what this kernel and user allow\n";

const char examples_text[] =
	"  sudo calltap make -j8                 every call of a command and its descendants\n"
	"  sudo calltap -e 'open*' --failure ls  the files that it looks for in vain\n"
	"  sudo calltap -p 1234 --duration 10    a running process's calls of 10 ms or more\n";

static void print_option(const struct option_spec *spec)
{
	enum {
		HELP_COLUMN = 28
	};
	const char *value = spec->value ?: "";
	int width = spec->letter ? printf("  -%c", spec->letter) : printf("    ");

	if (*spec->name)
		width += printf("%s--%s", spec->letter ? ", " : "  ", spec->name);
	width += printf("%s%s", !strncmp(value, "[=", 2) ? "" : " ", value);
	printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", spec->help);
}

void print_short_help(void)
{
	printf("%s\n%s\nAll options: calltap --help\n", usage_text, examples_text);
}

void print_option_groups(const struct option_group *const *groups)
{
	for (; *groups; groups++) {
		printf("\n%s:\n", (*groups)->title);
		for (const struct option_spec *spec = (*groups)->specs; spec->name; spec++)
			if (spec->help)
				print_option(spec);
	}
}

void print_help(void)
{
	fputs(usage_text, stdout);
	print_option_groups(option_groups);
	printf("\nExamples:\n%s", examples_text);
}
