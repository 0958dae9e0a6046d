/* calltap --manual: the manual page, whose usage and options are those of --help. */
#include <stdio.h>

#include "base/embed.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/option_groups.h"

#define EMBEDDED(name) EMBED(name##_text, MANUAL_PATH)
#include "manual_file.h"

/* What troff would take for a request, or set as a typographer does, stays as it is typed. */
static void print_literal(const char *text)
{
	for (const char *at = text; *at; at++) {
		if (*at == '.' && (at == text || at[-1] == '\n'))
			fputs("\\&", stdout);
		if (*at == '-')
			fputs("\\-", stdout);
		else if (*at == '\'')
			fputs("\\(aq", stdout);
		else if (*at == '\\')
			fputs("\\e", stdout);
		else
			putchar(*at);
	}
}

static void print_lines(const char *title, const char *text)
{
	printf(".SH %s\n.nf\n", title);
	print_literal(text);
	puts(".fi");
}

static void print_option(const struct option_spec *spec)
{
	fputs(".TP\n\\fB", stdout);
	if (spec->letter)
		printf("\\-%c%s", spec->letter, *spec->name ? ", " : "");
	if (*spec->name)
		print_literal("--");
	print_literal(spec->name);
	if (spec->value) {
		fputs(strncmp(spec->value, "[=", 2) ? " \\fI" : "\\fI", stdout);
		print_literal(spec->value);
	}
	puts("\\fR");
	print_literal(spec->help);
	putchar('\n');
}

static void print_groups(const struct option_group *const *groups)
{
	for (; *groups; groups++) {
		printf(".SS %s\n", (*groups)->title);
		for (const struct option_spec *spec = (*groups)->specs; spec->name; spec++)
			if (spec->help)
				print_option(spec);
	}
}

static void print_options(void)
{
	puts(".SH OPTIONS");
	print_groups(option_groups);
	for (const struct subcommand *command = subcommands; command->name; command++) {
		if (command->groups && command->groups != option_groups) {
			printf(".SH OPTIONS OF calltap %s\n", command->name);
			print_groups(command->groups);
		}
	}
}

static bool is_marker(const char *line, const char *marker)
{
	return !strncmp(line, marker, strlen(marker));
}

int manual_main(int argc UNUSED, char **argv UNUSED)
{
	puts(".TH CALLTAP 1 \"\" \"calltap " CALLTAP_VERSION "\"");
	for (const char *line = manual_text, *end; (end = strchr(line, '\n')); line = end + 1) {
		if (is_marker(line, "@SYNOPSIS@"))
			print_lines("SYNOPSIS", usage_text);
		else if (is_marker(line, "@OPTIONS@"))
			print_options();
		else if (is_marker(line, "@EXAMPLES@"))
			print_lines("EXAMPLES", examples_text);
		else
			printf("%.*s\n", (int)(end - line), line);
	}
	return 0;
}
