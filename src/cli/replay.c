/* calltap -i */
#include <fnmatch.h>
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "cli/recordings.h"
#include "record/narrowing.h"
#include "record/progress.h"
#include "record/zone.h"

static struct error *open_input(const char *path, FILE **file)
{
	*file = strcmp(path, "-") != 0 ? fopen(path, "re") : stdin;
	if (!*file)
		return failure("cannot open the recording '%s': %m", path);
	if (isatty(fileno(*file)))
		return usage_error("-i %s would read a recording from the terminal; name a file, "
				   "or use a pipe",
				   path);
	return NULL;
}

struct error *replay_open(struct options *options, const char *path)
{
	struct replay *replay = options->replay = allocate(sizeof(*replay));
	const struct opening *opening = &replay->reader.opening;

	TRY(open_input(path, &replay->file));
	TRY(reader_init(&replay->reader, replay->file,
			replay->file == stdin ? "standard input" : path));
	if (opening->info.native_abi != host_abis[0]) {
		abi_set_deinit(options->live.abis);
		abi_set_init(options->live.abis, opening->info.native_abi);
	}
	options->string_limit = opening->string_limit;
	replay->wants_point = allocate(opening->point_count);
	for (uint32_t i = 0; i < opening->point_count; i++) {
		struct site site = { opening->points[i] };

		BUFFER_PUSH(&options->live.sites, site);
	}
	return NULL;
}

void replay_close(struct replay *replay)
{
	if (!replay)
		return;
	reader_deinit(&replay->reader);
	if (replay->file)
		fclose(replay->file);
	free(replay->wants_point);
	free(replay);
}

bool replay_has_point(const struct replay *replay, const char *name)
{
	for (uint32_t i = 0; replay && i < replay->reader.opening.point_count; i++)
		if (!strcmp(replay->reader.opening.points[i].name.text, name))
			return true;
	return false;
}

/* Returns whether any point matches. */
static bool mark_points(struct replay *replay, const char *glob, bool is_wanted)
{
	const struct opening *opening = &replay->reader.opening;
	bool has_matched = false;

	for (uint32_t i = 0; i < opening->point_count; i++) {
		if (!fnmatch(glob, opening->points[i].name.text, 0)) {
			replay->wants_point[i] = is_wanted;
			has_matched = true;
		}
	}
	return has_matched;
}

struct error *replay_want_points(struct replay *replay, const char *glob)
{
	const struct opening *opening = &replay->reader.opening;
	struct suggestion suggestion = { .typed = glob };

	if (mark_points(replay, glob, true))
		return NULL;
	for (uint32_t i = 0; i < opening->point_count; i++)
		suggestion_consider(&suggestion, opening->points[i].name.text);
	if (suggestion.best)
		return usage_error("'%s' was not recorded; did you mean '%s'?", glob,
				   suggestion.best);
	return usage_error("'%s' was not recorded; name it to `calltap record`", glob);
}

struct error *replay_choose_points(struct options *options)
{
	struct replay *replay = options->replay;
	bool names_points = false;

	mark_points(replay, "*", !options->names_events && !options->faults);
	for (size_t i = 0; i < BUFFER_COUNT(&options->tracepoints, char *); i++) {
		const char *glob = BUFFER_ELEMENTS(&options->tracepoints, char *)[i];

		names_points |= *glob != '!';
		if (*glob == '!')
			mark_points(replay, glob + 1, false);
		else
			TRY(replay_want_points(replay, glob));
	}
	/* As in a live trace, naming only other events turns syscalls off. */
	options->live.selection.has_list |= names_points && !options->wants_syscalls;

	bool has_major = options->faults & FAULTS_MAJOR && mark_points(replay, "majfault", true);
	bool has_minor = options->faults & FAULTS_MINOR && mark_points(replay, "minfault", true);
	if (options->faults && !has_major && !has_minor)
		return usage_error(
			"those page faults were not recorded; give -F to `calltap record`");
	return NULL;
}

/* An argument can be the number of a call that never occurs, as in a seccomp signal. */
static struct error *name_other_syscalls(struct reader *reader, struct abi_set *set)
{
	TRY(abi_set_wait(set));
	for (int id = 0; id < ABI_COUNT; id++)
		if (set->abis[id])
			memcpy(reader->abis[id].syscalls, set->abis[id]->syscalls,
			       sizeof(reader->abis[id].syscalls));
	return NULL;
}

static void say_origin(const struct trace_info *info)
{
	time_t seconds = (time_t)(info->start_wall_time / NS_PER_SECOND);
	struct tm parts = { 0 };
	char date[64];

	localtime_r(&seconds, &parts);
	strftime(date, sizeof(date), "%F %T %z", &parts);
	say("recorded on %s (%s %s, %s) from %s", info->system.nodename, info->system.sysname,
	    info->system.release, info->system.machine, date);
}

static void say_what_is_missing(const struct reader *reader, const struct narrowing *narrowing)
{
	const char *name = reader->blocks.name;

	if (reader->dropped_events)
		say("--max-size dropped the first %" PRIu64 " events of '%s'",
		    reader->dropped_events, name);
	if (narrowing->losses.events || narrowing->losses.notices || narrowing->lost_results)
		say("while recording, calltap lost %" PRIu64 " events, %" PRIu64
		    " signal or exit notices and the results of %" PRIu64 " calls",
		    (uint64_t)narrowing->losses.events, (uint64_t)narrowing->losses.notices,
		    narrowing->lost_results);
	if (reader->state == READER_CUT_SHORT)
		say("'%s' was cut short, or is still being written; replayed %" PRIu64
		    " events, up to its last whole block",
		    name, reader->events - reader->dropped_events);
}

static struct error *pass_events(struct reader *reader, struct event_sink *sink,
				 struct printer *printer)
{
	__attribute__((cleanup(progress_erase))) struct progress progress;

	progress_init(&progress, reader, printer);
	while (reader->state == READER_OPEN && !sink_is_done(sink)) {
		TRY(reader_advance(reader, sink));
		progress_update(&progress);
		/* A pipe's next block may be long in coming. */
		if (!progress.size)
			printer_write_pending(printer);
	}
	return NULL;
}

struct error *replay_run(struct options *options, struct printer *printer)
{
	struct reader *reader = &options->replay->reader;
	const struct trace_info *info = &reader->opening.info;

	TRY(name_other_syscalls(reader, options->live.abis));
	adopt_time_zone(reader->opening.time_zone);
	if (options->live.is_verbose)
		say_origin(info);
	signal(SIGXFSZ, SIG_IGN);
	TRY(printer_begin(printer, info));

	__attribute__((cleanup(filter_stage_deinit))) struct filter_stage filter;
	filter_stage_init(&filter, &options->live.filter, &printer->sink);

	__attribute__((cleanup(narrowing_deinit))) struct narrowing narrowing;
	narrowing_init(&narrowing, &options->live, options->replay->wants_point, info->start_time,
		       &filter.sink);

	/* What came before any damage is worth having. */
	struct error *damage = pass_events(reader, &narrowing.sink, printer);
	struct error *unwritten = printer_finish(printer);

	say_what_is_missing(reader, &narrowing);
	if (damage)
		error_destroy(unwritten);
	else if (!unwritten && targets_are_listed(&options->live.targets) &&
		 !narrowing.has_met_target)
		return failure(
			"'%s' has no event of the tasks named; -s lists the threads that it has",
			reader->blocks.name);
	return damage ?: unwritten;
}
