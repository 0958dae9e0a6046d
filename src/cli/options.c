#include "cli/options.h"

#include <getopt.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "cli/numbers.h"
#include "live/cpus.h"
#include "live/targets.h"

#define USUAL_SPOOL (4ULL << 30)
#define LARGEST_SPOOL (1ULL << 40)
enum {
	USUAL_STRING_LIMIT = 32,
	LARGEST_STRING_LIMIT = 8 << 20,
	LARGEST_RING = 1 << 30
};

enum {
	OPTION_COLOUR = 256,
	OPTION_DURATION,
	OPTION_FAILURE,
	OPTION_FILTER_PIDS,
	OPTION_FORMAT,
	OPTION_MAX_EVENTS,
	OPTION_NO_COMM,
	OPTION_NO_INHERIT,
	OPTION_OVERFLOW,
	OPTION_RUN_AS,
	OPTION_SHOW_CPU,
	OPTION_SHOW_ZEROS,
	OPTION_SPOOL_SIZE,
	OPTION_STRING_LIMIT,
	OPTION_VERSION,
};

/* `+`: the command's own options are not ours. `:`: errors are reported here. */
static const char short_options[] = "+:ae:hm:o:p:t:u:vC:D:G:T";

static const struct option long_options[] = {
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "cgroup", required_argument, NULL, 'G' },
	{ "color", required_argument, NULL, OPTION_COLOUR },
	{ "cpu", required_argument, NULL, 'C' },
	{ "delay", required_argument, NULL, 'D' },
	{ "duration", required_argument, NULL, OPTION_DURATION },
	{ "event", required_argument, NULL, 'e' },
	{ "failure", no_argument, NULL, OPTION_FAILURE },
	{ "filter-pids", required_argument, NULL, OPTION_FILTER_PIDS },
	{ "format", required_argument, NULL, OPTION_FORMAT },
	{ "help", no_argument, NULL, 'h' },
	{ "max-events", required_argument, NULL, OPTION_MAX_EVENTS },
	{ "mmap-pages", required_argument, NULL, 'm' },
	{ "no-comm", no_argument, NULL, OPTION_NO_COMM },
	{ "no-inherit", no_argument, NULL, OPTION_NO_INHERIT },
	{ "output", required_argument, NULL, 'o' },
	{ "overflow", required_argument, NULL, OPTION_OVERFLOW },
	{ "pid", required_argument, NULL, 'p' },
	{ "run-as", required_argument, NULL, OPTION_RUN_AS },
	{ "show-cpu", no_argument, NULL, OPTION_SHOW_CPU },
	{ "show-zeros", no_argument, NULL, OPTION_SHOW_ZEROS },
	{ "spool-size", required_argument, NULL, OPTION_SPOOL_SIZE },
	{ "string-limit", required_argument, NULL, OPTION_STRING_LIMIT },
	{ "tid", required_argument, NULL, 't' },
	{ "time", no_argument, NULL, 'T' },
	{ "uid", required_argument, NULL, 'u' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "version", no_argument, NULL, OPTION_VERSION },
	{ 0 },
};

/* What is only known once all options are. */
struct choices {
	uint64_t string_limit;
	int overflow;
	int format;
	int colour;
};

enum {
	OVERFLOW_HOLD,
	OVERFLOW_DROP,
	OVERFLOW_BY_TARGET
};

/* `words` are separated by `|`. */
static struct error *parse_choice(const char *option, const char *text, const char *words,
				  int *index)
{
	const char *word = words;

	for (*index = 0; *word; ++*index) {
		size_t length = strcspn(word, "|");

		if (length == strlen(text) && !strncasecmp(word, text, length))
			return NULL;
		word += length + (word[length] != '\0');
	}
	return usage_error("%s takes %s, not '%s'", option, words, text);
}

static struct error *apply_target_option(struct targets *targets, int option)
{
	switch (option) {
	case 'a':
		targets->is_system_wide = true;
		return NULL;
	case 'p':
		return parse_ids("-p", optarg, &targets->pids);
	case 't':
		return parse_ids("-t", optarg, &targets->tids);
	case 'u':
		return targets_set_user(targets, optarg);
	case 'G':
		return targets_set_cgroup(targets, optarg);
	case 'C':
		return parse_cpu_list(optarg, &targets->cpus)
			       ? NULL
			       : usage_error("-C takes CPUs such as 0,2-5, not '%s'", optarg);
	case OPTION_FILTER_PIDS:
		return parse_ids("--filter-pids", optarg, &targets->excluded_pids);
	default:
		targets->inherits = false;
		return NULL;
	}
}

static struct error *apply_option(struct options *options, struct choices *choices, int option)
{
	struct live_config *live = &options->live;

	switch (option) {
	case 'e':
		return selection_add(&live->selection, live->abis, optarg);
	case 'D':
		return parse_duration("-D", optarg, &live->delay_ns);
	case 'm':
		return parse_size("-m", optarg, (uint64_t)getpagesize(), 1, LARGEST_RING,
				  &live->ring_size);
	case OPTION_SPOOL_SIZE:
		return parse_size("--spool-size", optarg, 1, 1, LARGEST_SPOOL, &live->spool_size);
	case OPTION_STRING_LIMIT:
		return parse_size("--string-limit", optarg, 1, 0, LARGEST_STRING_LIMIT,
				  &choices->string_limit);
	case OPTION_DURATION:
		return parse_duration("--duration", optarg, &live->filter.least_duration);
	case OPTION_MAX_EVENTS:
		return parse_count("--max-events", optarg, 1, INT64_MAX, &live->filter.max_events);
	case OPTION_COLOUR:
		return parse_choice("--color", optarg, "auto|always|never", &choices->colour);
	case OPTION_FORMAT:
		return parse_choice("--format", optarg, "text|json|strace", &choices->format);
	case OPTION_OVERFLOW:
		return parse_choice("--overflow", optarg, "hold|drop", &choices->overflow);
	case 'h':
		options->action = ACTION_HELP;
		break;
	case OPTION_VERSION:
		options->action = ACTION_VERSION;
		break;
	case 'o':
		options->output = optarg;
		break;
	case OPTION_RUN_AS:
		options->run_as = optarg;
		break;
	case 'v':
		live->is_verbose = true;
		break;
	case OPTION_FAILURE:
		live->filter.only_failures = true;
		break;
	case 'T':
		options->format.has_absolute_times = true;
		break;
	case OPTION_NO_COMM:
		options->format.hides_comm = true;
		break;
	case OPTION_SHOW_CPU:
		options->format.shows_cpu = true;
		break;
	case OPTION_SHOW_ZEROS:
		options->format.shows_zeros = true;
		break;
	default:
		return apply_target_option(&live->targets, option);
	}
	return NULL;
}

static struct error *explain_bad_option(const char *word)
{
	if (strncmp(word, "--", 2) != 0)
		return usage_error("unknown option '-%c' (see: calltap --help)", optopt);

	AUTO_FREE char *name = format_string("%.*s", (int)strcspn(word + 2, "="), word + 2);
	struct suggestion suggestion = { .typed = name };

	if (optopt)
		return usage_error("--%s takes no value (see: calltap --help)", name);
	for (const struct option *option = long_options; option->name; option++)
		suggestion_consider(&suggestion, option->name);
	if (suggestion.best)
		return usage_error(
			"unknown option '--%s'; did you mean '--%s'? (see: calltap --help)", name,
			suggestion.best);
	return usage_error("unknown option '--%s' (see: calltap --help)", name);
}

static struct error *settle(struct options *options, const struct choices *choices)
{
	struct targets *targets = &options->live.targets;
	bool is_listed = targets_are_listed(targets);

	if (targets->is_system_wide && is_listed)
		return usage_error("-a traces every process, so leave out either it or -p and -t");
	if (options->run_as && !options->command)
		return usage_error(
			"--run-as needs a command to run; to trace a user's processes, use -u");
	targets->is_system_wide |= !is_listed && (!options->command || targets->has_uid ||
						  targets->cgroup_id || targets->cpus.size);
	/* Pausing a whole system could pause the trace's own reader. */
	options->live.holds = choices->overflow == OVERFLOW_BY_TARGET
				      ? !targets->is_system_wide
				      : choices->overflow == OVERFLOW_HOLD;
	options->live.limits = options->format.limits = limits_for((uint32_t)choices->string_limit);
	options->format_kind = choices->format;
	strace_options_init(&options->strace, (uint32_t)choices->string_limit);
	if (options->format_kind == FORMAT_STRACE)
		options->live.limits = options->strace.limits;
	options->colour = choices->colour;
	return NULL;
}

struct error *options_init(struct options *options, struct abi_set *abis, int argc, char **argv)
{
	struct choices choices = { USUAL_STRING_LIMIT, OVERFLOW_BY_TARGET, 0, COLOUR_AUTO };
	int option;

	*options = (struct options){
		.live = { .abis = abis, .targets.inherits = true, .spool_size = USUAL_SPOOL },
	};
	for (const char *word = argv[1];
	     (option = getopt_long(argc, argv, short_options, long_options, NULL)) != -1;
	     word = argv[optind]) {
		if (option == ':')
			return usage_error("%s needs a value (see: calltap --help)", word);
		TRY(option == '?' ? explain_bad_option(word)
				  : apply_option(options, &choices, option));
	}
	options->command = optind < argc ? argv + optind : NULL;
	if (!options->command && !strcmp(argv[argc - 1], "--"))
		return usage_error("a command must follow '--', as in: calltap -- ls -l");
	return settle(options, &choices);
}

void options_deinit(struct options *options)
{
	targets_deinit(&options->live.targets);
}
