#include "cli/options.h"

#include <getopt.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "cli/recordings.h"

struct error *ask_for_help(struct options *options, const char *value UNUSED)
{
	options->action = ACTION_HELP;
	return NULL;
}

struct error *ask_for_version(struct options *options, const char *value UNUSED)
{
	options->action = ACTION_VERSION;
	return NULL;
}

static const struct option_spec other_specs[] = {
	{ 'v', "verbose", NULL, "show the logs of libbpf and the verifier", SETS(live.is_verbose) },
	{ 'h', "help", NULL, "list the options", ask_for_help },
	{ 0, "version", NULL, "print the version", ask_for_version },
	{ 0 },
};

static struct error *settle_last(struct options *options)
{
	TRY(settle_syscalls(options));
	return settle_filters(options);
}

static const struct option_group other_options = { "Other", other_specs, NULL, settle_last };

const struct option_group *const option_groups[] = {
	&target_options, &event_options,     &probe_options,   &program_options,
	&filter_options, &output_options,    &summary_options, &stack_options,
	&buffer_options, &recording_options, &other_options,   NULL,
};

enum {
	MOST_OPTIONS = 128,
	FIRST_LONG_OPTION = 256
};

/* The groups, in the form that getopt takes. */
struct getopt_tables {
	char letters[2 * MOST_OPTIONS];
	struct option names[MOST_OPTIONS];
	int name_count;
	const struct option_spec *specs[FIRST_LONG_OPTION + MOST_OPTIONS];
};

static void add_spec(struct getopt_tables *tables, const struct option_spec *spec)
{
	int code = spec->letter ?: FIRST_LONG_OPTION + tables->name_count;
	int argument = !spec->value			? no_argument
		       : !strncmp(spec->value, "[=", 2) ? optional_argument
							: required_argument;
	char *letter = strchr(tables->letters, '\0');

	tables->specs[code] = spec;
	if (*spec->name)
		tables->names[tables->name_count++] =
			(struct option){ spec->name, argument, NULL, code };
	letter[0] = spec->letter;
	if (spec->letter && argument == required_argument)
		letter[1] = ':';
}

static struct error *explain_bad_option(const char *command, const struct option *names,
					const char *word)
{
	if (strncmp(word, "--", 2) != 0)
		return usage_error("unknown option '-%c' (see: %s --help)", optopt, command);

	AUTO_FREE char *name = format_string("%.*s", (int)strcspn(word + 2, "="), word + 2);
	struct suggestion suggestion = { .typed = name };

	if (optopt)
		return usage_error("--%s takes no value (see: %s --help)", name, command);
	for (const struct option *option = names; option->name; option++)
		suggestion_consider(&suggestion, option->name);
	if (suggestion.best)
		return usage_error("unknown option '--%s'; did you mean '--%s'? (see: %s --help)",
				   name, suggestion.best, command);
	return usage_error("unknown option '--%s' (see: %s --help)", name, command);
}

static struct error *read_first_options(struct options *options, const struct getopt_tables *tables,
					int argc, char **argv)
{
	int code;

	while ((code = getopt_long(argc, argv, tables->letters, tables->names, NULL)) != -1)
		if (tables->specs[code] && tables->specs[code]->comes_first)
			TRY(tables->specs[code]->apply(options, optarg));
	optind = 0;
	return NULL;
}

static struct error *read_options(struct options *options, const char *command,
				  const struct option_group *const *groups, int argc, char **argv)
{
	/* `+`: the command's own options are not ours. `:`: errors are reported here. */
	struct getopt_tables tables = { "+:" };
	int code;

	for (; *groups; groups++)
		for (const struct option_spec *spec = (*groups)->specs; spec->name; spec++)
			add_spec(&tables, spec);
	TRY(read_first_options(options, &tables, argc, argv));
	for (const char *word = argv[1];
	     (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;
	     word = argv[optind]) {
		const struct option_spec *spec = tables.specs[code];

		if (code == ':')
			return usage_error("%s needs a value (see: %s --help)", word, command);
		if (!spec)
			return explain_bad_option(command, tables.names, word);
		TRY(check_option_applies(options, spec));
		if (spec->comes_first)
			continue;
		if (spec->apply)
			TRY(spec->apply(options, optarg));
		else
			*(bool *)((char *)options + spec->flag) = true;
	}
	options->command = optind < argc ? argv + optind : NULL;
	if (!options->command && !strcmp(argv[argc - 1], "--"))
		return usage_error("a command must follow '--', as in: %s -- ls -l", command);
	return NULL;
}

static void set_defaults(struct options *options, const struct option_group *const *group)
{
	for (; *group; group++)
		if ((*group)->set_defaults)
			(*group)->set_defaults(options);
}

static struct error *settle(struct options *options, const struct option_group *const *group)
{
	for (; *group && options->action == ACTION_TRACE; group++)
		if ((*group)->settle)
			TRY((*group)->settle(options));
	return NULL;
}

static void deinit(struct options *options, const struct option_group *const *group)
{
	for (; *group; group++)
		if ((*group)->deinit)
			(*group)->deinit(options);
}

struct error *options_read(struct options *options, const struct dialect *dialect,
			   struct abi_set *abis, int argc, char **argv)
{
	*options = (struct options){ .dialect = dialect, .live.abis = abis };
	options->is_recording = !strcmp(argv[0], "record");
	set_defaults(options, option_groups);
	if (!dialect)
		return read_options(options, "calltap", option_groups, argc, argv);
	set_defaults(options, dialect->groups);
	return read_options(options, dialect->command, dialect->groups, argc, argv);
}

struct error *options_init(struct options *options, const struct dialect *dialect,
			   struct abi_set *abis, int argc, char **argv)
{
	TRY(options_read(options, dialect, abis, argc, argv));
	if (dialect)
		TRY(settle(options, dialect->groups));
	return settle(options, option_groups);
}

void options_deinit(struct options *options)
{
	if (options->dialect)
		deinit(options, options->dialect->groups);
	deinit(options, option_groups);
}
