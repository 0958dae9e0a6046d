/* What to trace. */
#include "abi/event_list.h"
#include "base/memory.h"
#include "cli/recordings.h"
#include "cli/values.h"
#include "tracepoint/tracepoints.h"

static const char fault_kinds[] = "maj|min|all";

/* What is no syscall may be another kind of event, named as a trace shows it or as perf takes it.
 */
static struct error *add_syscalls(struct options *options, const char *name, bool is_negated)
{
	struct error *error =
		selection_add_word(&options->live.selection, options->live.abis, name, is_negated);
	const char *tracepoint = error ? tracepoint_called(name, &options->memory) : NULL;

	if (!error || (!tracepoint && !is_fault_name(name)))
		return error;
	error_destroy(error);
	if (tracepoint)
		return usage_error("'%s' is no syscall; did you mean the tracepoint '%s'?", name,
				   tracepoint);
	return usage_error("'%s' is no syscall; page faults are traced with -F %.3s", name, name);
}

static struct error *add_word(void *context, const char *word, bool is_negated)
{
	struct options *options = context;

	options->names_events |= !is_negated;
	if (!strchr(word, ':') && !replay_has_point(options->replay, word))
		return add_syscalls(options, word, is_negated);

	const char *kept = arena_format(&options->memory, "%s%s", is_negated ? "!" : "", word);
	BUFFER_PUSH(&options->tracepoints, kept);
	return NULL;
}

static bool take_file(void *options, const char *text)
{
	return take_program(options, text);
}

static struct error *add_events(struct options *options, const char *value)
{
	return read_event_list(value, &(struct event_list_reader){ add_word, take_file, options });
}

static struct error *add_faults(struct options *options, const char *value)
{
	unsigned choice;

	TRY(parse_choice("-F", value, fault_kinds, &choice));
	options->faults |= choice + 1;
	return NULL;
}

static const struct option_spec specs[] = {
	{ 'e', "event", "LIST", "calls and tracepoints: 'open*',%net,'!futex','sched:*'",
	  add_events },
	{ 'F', "pf", "KIND", "page faults too: maj, min or all", add_faults,
	  .choices = fault_kinds },
	{ 0, "syscalls", NULL, "trace syscalls, though only other events are named",
	  SETS(wants_syscalls) },
	{ 0, "no-syscalls", NULL, "trace no syscalls", SETS(refuses_syscalls) },
	{ 0 },
};

static struct error *add_sites(struct options *options)
{
	struct buffer *sites = &options->live.sites;

	if (options->replay)
		return replay_choose_points(options);
	for (size_t i = 0; i < BUFFER_COUNT(&options->tracepoints, char *); i++) {
		const char *glob = BUFFER_ELEMENTS(&options->tracepoints, char *)[i];

		if (*glob == '!') {
			TRY(tracepoints_check(glob + 1, &options->memory));
			tracepoints_remove(glob + 1, sites);
		} else {
			TRY(tracepoints_add(glob, &options->memory, sites));
		}
	}
	if (options->faults & FAULTS_MAJOR)
		faults_add(true, sites);
	if (options->faults & FAULTS_MINOR)
		faults_add(false, sites);
	return NULL;
}

/* Faults are asked for as an extra. */
static bool names_other_events(const struct buffer *sites)
{
	for (size_t i = 0; i < BUFFER_COUNT(sites, struct site); i++)
		if (BUFFER_ELEMENTS(sites, struct site)[i].kind != SITE_FAULT)
			return true;
	return false;
}

struct error *settle_syscalls(struct options *options)
{
	struct selection *selection = &options->live.selection;

	if (options->wants_syscalls && options->refuses_syscalls)
		return usage_error(
			"--syscalls and --no-syscalls contradict each other; leave one out");
	if (options->refuses_syscalls ||
	    (!options->replay && names_other_events(&options->live.sites) && !selection->has_list &&
	     !options->wants_syscalls))
		*selection = (struct selection){ .has_list = true };
	return NULL;
}

static void deinit(struct options *options)
{
	buffer_deinit(&options->tracepoints);
	buffer_deinit(&options->live.sites);
	arena_deinit(&options->memory);
}

const struct option_group event_options = { "Events", specs, NULL, add_sites, deinit };
