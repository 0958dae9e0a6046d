#include "cli/options.h"

#include <getopt.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "cli/option_groups.h"

static struct error *ask_for_help(struct options *options, const char *value UNUSED)
{
	options->action = ACTION_HELP;
	return NULL;
}

static struct error *ask_for_version(struct options *options, const char *value UNUSED)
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

static const struct option_group other_options = { "Other", other_specs };

const struct option_group *const option_groups[] = {
	&target_options, &event_options, &filter_options, &output_options, &buffer_options,
	&other_options,	 NULL,
};

enum {
	MOST_OPTIONS = 128,
	FIRST_LONG_OPTION = 256
};

/* The groups, in the form that getopt takes. */
struct getopt_tables {
	char letters[2 * MOST_OPTIONS];
	struct option names[MOST_OPTIONS];
	const struct option_spec *specs[FIRST_LONG_OPTION + MOST_OPTIONS];
};

static void fill_tables(struct getopt_tables *tables)
{
	/* `+`: the command's own options are not ours. `:`: errors are reported here. */
	char *letter = stpcpy(tables->letters, "+:");
	int count = 0;

	for (const struct option_group *const *group = option_groups; *group; group++) {
		for (const struct option_spec *spec = (*group)->specs; spec->name; spec++) {
			int code = spec->letter ?: FIRST_LONG_OPTION + count;

			tables->specs[code] = spec;
			tables->names[count++] =
				(struct option){ spec->name, spec->value != NULL, NULL, code };
			if (spec->letter)
				*letter++ = spec->letter;
			if (spec->letter && spec->value)
				*letter++ = ':';
		}
	}
}

static struct error *explain_bad_option(const struct option *names, const char *word)
{
	if (strncmp(word, "--", 2) != 0)
		return usage_error("unknown option '-%c' (see: calltap --help)", optopt);

	AUTO_FREE char *name = format_string("%.*s", (int)strcspn(word + 2, "="), word + 2);
	struct suggestion suggestion = { .typed = name };

	if (optopt)
		return usage_error("--%s takes no value (see: calltap --help)", name);
	for (const struct option *option = names; option->name; option++)
		suggestion_consider(&suggestion, option->name);
	if (suggestion.best)
		return usage_error(
			"unknown option '--%s'; did you mean '--%s'? (see: calltap --help)", name,
			suggestion.best);
	return usage_error("unknown option '--%s' (see: calltap --help)", name);
}

static struct error *read_options(struct options *options, int argc, char **argv)
{
	struct getopt_tables tables = { 0 };
	int code;

	fill_tables(&tables);
	for (const char *word = argv[1];
	     (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;
	     word = argv[optind]) {
		const struct option_spec *spec = tables.specs[code];

		if (code == ':')
			return usage_error("%s needs a value (see: calltap --help)", word);
		if (!spec)
			return explain_bad_option(tables.names, word);
		if (spec->apply)
			TRY(spec->apply(options, optarg));
		else
			*(bool *)((char *)options + spec->flag) = true;
	}
	options->command = optind < argc ? argv + optind : NULL;
	if (!options->command && !strcmp(argv[argc - 1], "--"))
		return usage_error("a command must follow '--', as in: calltap -- ls -l");
	return NULL;
}

struct error *options_init(struct options *options, struct abi_set *abis, int argc, char **argv)
{
	const struct option_group *const *group;

	*options = (struct options){ .live.abis = abis };
	for (group = option_groups; *group; group++)
		if ((*group)->set_defaults)
			(*group)->set_defaults(options);
	TRY(read_options(options, argc, argv));
	for (group = option_groups; *group && options->action == ACTION_TRACE; group++)
		if ((*group)->settle)
			TRY((*group)->settle(options));
	return NULL;
}

void options_deinit(struct options *options)
{
	for (const struct option_group *const *group = option_groups; *group; group++)
		if ((*group)->deinit)
			(*group)->deinit(options);
}
