/*
 * calltap --complete WORD...: what the last word could be, for the scripts in packaging/.
 *
 * The first line says what a shell should offer: `words`, `events`, `files`, `users`, `pids`, or
 * `command N` if the traced command starts at word N. Words follow, as `WORD:DESCRIPTION`.
 */
#include <stdio.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/option_groups.h"

typedef const struct option_group *const *group_list;

static bool needs_value(const struct option_spec *spec)
{
	return spec && spec->value && strncmp(spec->value, "[=", 2) != 0;
}

/* By `name`, up to any `=`, or else by `letter`. */
static const struct option_spec *find_spec(group_list groups, const char *name, char letter)
{
	size_t length = name ? strcspn(name, "=") : 0;

	for (; *groups; groups++)
		for (const struct option_spec *spec = (*groups)->specs; spec->name; spec++)
			if (name ? length && strlen(spec->name) == length &&
					    !strncmp(spec->name, name, length)
				 : spec->letter == letter)
				return spec;
	return NULL;
}

/* Returns the option whose value is the word after this one, or NULL. */
static const struct option_spec *awaiting_value(group_list groups, const char *word)
{
	const struct option_spec *spec;

	if (word[1] == '-') {
		spec = find_spec(groups, word + 2, 0);
		return needs_value(spec) && !strchr(word, '=') ? spec : NULL;
	}
	while (*++word)
		if (needs_value(spec = find_spec(groups, NULL, *word)))
			return word[1] ? NULL : spec;
	return NULL;
}

static const char *kind_of_value(const struct option_spec *spec)
{
	static const char *const kinds[][2] = {
		{ "FILE", "files" },	{ "PATH", "files" }, { "BINARY", "files" },
		{ "VMLINUX", "files" }, { "USER", "users" }, { "PID,...", "pids" },
		{ "EVENT", "events" },
	};

	if (spec->letter == 'e' || !strcmp(spec->name, "trace"))
		return "events";
	for (size_t i = 0; spec->value && i < COUNT_OF(kinds); i++)
		if (!strcmp(spec->value, kinds[i][0]))
			return kinds[i][1];
	return "words";
}

static void offer_values(const struct option_spec *spec)
{
	puts(spec ? kind_of_value(spec) : "words");
	for (const char *rest = spec ? spec->choices : NULL; rest && *rest;) {
		int length = (int)strcspn(rest, "|");

		printf("%.*s\n", length, rest);
		rest += length + (rest[length] == '|');
	}
}

static void offer_options(group_list groups)
{
	puts("words");
	for (; *groups; groups++) {
		for (const struct option_spec *spec = (*groups)->specs; spec->name; spec++) {
			if (spec->help && spec->letter)
				printf("-%c:%s\n", spec->letter, spec->help);
			if (spec->help && *spec->name)
				printf("--%s:%s\n", spec->name, spec->help);
		}
	}
}

static void offer_command(int place)
{
	printf("command %d\n", place);
	for (const struct subcommand *command = subcommands; place == 1 && command->name; command++)
		if (command->name[0] != '-')
			puts(command->name);
}

static void complete(group_list groups, char **words, int first, int last)
{
	const struct option_spec *spec = NULL;

	for (int i = first; i < last; i++) {
		if (!spec && (words[i][0] != '-' || !strcmp(words[i], "--"))) {
			printf("command %d\n", i + (words[i][0] == '-'));
			return;
		}
		spec = spec ? NULL : awaiting_value(groups, words[i]);
	}
	if (spec)
		offer_values(spec);
	else if (words[last][0] != '-')
		offer_command(last);
	else if (words[last][1] == '-' && strchr(words[last], '='))
		offer_values(find_spec(groups, words[last] + 2, 0));
	else
		offer_options(groups);
}

int complete_main(int argc, char **argv)
{
	const struct subcommand *command = argc > 2 ? find_subcommand(argv[1]) : NULL;

	if (command && !command->groups)
		puts(command->main == list_main ? "events" : "words");
	else if (argc > 1)
		complete(command ? command->groups : option_groups, argv, command ? 2 : 1,
			 argc - 1);
	return 0;
}
