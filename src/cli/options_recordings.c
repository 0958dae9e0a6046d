/* Saving a trace, and reading it back. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/recordings.h"
#include "cli/values.h"
#include "live/cgroups.h"
#include "record/recorder.h"

#define LEAST_MAX_SIZE (64 << 10)
#define GREATEST_MAX_SIZE (1ULL << 50)

static bool is_among(const char *name, const char *const *names)
{
	while (*names && strcmp(*names, name) != 0)
		names++;
	return *names;
}

struct error *check_option_applies(const struct options *options, const struct option_spec *spec)
{
	static const char *const for_capture[] = {
		"probe",     "exec",	   "vmlinux",	 "uid",	      "cgroup",
		"run-as",    "mmap-pages", "spool-size", "overflow",  "clang-path",
		"clang-opt", "max-size",   "call-graph", "max-stack", "kernel-syscall-graph",
		NULL,
	};
	static const char *const for_printing[] = {
		"format",  "time",	   "show-zeros",   "show-cpu",	    "no-comm",	 "color",
		"summary", "with-summary", "summary-mode", "errno-summary", "histogram", NULL,
	};

	if (options->replay && is_among(spec->name, for_capture))
		return usage_error("--%s acts while tracing, so give it to `calltap record`, not "
				   "with -i",
				   spec->name);
	if (options->is_recording && is_among(spec->name, for_printing))
		return usage_error("--%s acts when a recording is replayed, so give it to "
				   "`calltap -i`, not to `calltap record`",
				   spec->name);
	return NULL;
}

static struct error *set_input(struct options *options, const char *value)
{
	if (options->is_recording)
		return usage_error(
			"`calltap record` writes a recording; to read one: calltap -i %s", value);
	if (options->replay)
		return usage_error("-i takes one recording; to join several, see --format json");
	return replay_open(options, value);
}

static struct error *set_max_size(struct options *options, const char *value)
{
	TRY(parse_size("--max-size", value, 1, 1, GREATEST_MAX_SIZE, &options->max_size));
	if (options->max_size < LEAST_MAX_SIZE)
		return usage_error("--max-size takes at least 64K, as in 100M, not '%s'", value);
	return NULL;
}

static const struct option_spec specs[] = {
	{ 'i', "input", "FILE", "replay this recording; - is standard input", set_input,
	  .comes_first = true },
	{ 0, "max-size", "SIZE", "with record: keep only the newest events that fit",
	  set_max_size },
	{ 0 },
};

static bool is_replayed_file(const struct replay *replay, const char *path)
{
	struct stat input, output;

	return !fstat(fileno(replay->file), &input) && S_ISREG(input.st_mode) &&
	       !stat(path, &output) && input.st_dev == output.st_dev &&
	       input.st_ino == output.st_ino;
}

static struct error *settle_replay(const struct options *options)
{
	uint32_t recorded = options->replay->reader.opening.string_limit;

	if (options->command)
		return usage_error("-i replays a recording and runs nothing, so leave out '%s'",
				   options->command[0]);
	if (!options->live.targets.inherits && !targets_are_listed(&options->live.targets))
		return usage_error(
			"in a replay, --no-inherit needs -p to say which process to keep");
	if (options->output && is_replayed_file(options->replay, options->output))
		return usage_error("-o would overwrite the recording '%s'; name another file",
				   options->output);
	if (options->string_limit > recorded)
		say("the recording has %u bytes of each buffer; for more, record with "
		    "--string-limit",
		    recorded);
	if (options->live.limits.details & ~options->replay->reader.opening.details)
		say("the recording says less about fds than was asked for; record with -y or -yy "
		    "too");
	return NULL;
}

static struct error *settle(struct options *options)
{
	if (options->max_size && !options->is_recording)
		return usage_error("--max-size limits a recording; make one with: calltap record");
	if (options->is_recording) {
		options->output = options->output ?: "calltap.data";
		/* Enough for any format, for --path, and for a summary by cgroup. */
		options->live.notes_cgroups = true;
		options->live.limits = options->strace.limits;
		options->live.limits.details |= options->format.limits.details | DETAIL_LISTED_FDS;
	}
	return options->replay ? settle_replay(options) : NULL;
}

static void deinit(struct options *options)
{
	replay_close(options->replay);
}

const struct option_group recording_options = { "Recordings", specs, NULL, settle, deinit };

static bool is_standard_output(const struct stat *file)
{
	struct stat output;

	return !fstat(STDOUT_FILENO, &output) && output.st_dev == file->st_dev &&
	       output.st_ino == file->st_ino && !S_ISCHR(file->st_mode);
}

struct error *create_recorder(const struct options *options, struct destination *destination,
			      struct format **format)
{
	struct stat status = { 0 };

	fstat(destination->fd, &status);
	if (isatty(destination->fd))
		return usage_error("a recording is binary, and %s is a terminal; name a file with "
				   "-o, or use a pipe",
				   destination->name);
	if (options->max_size && (!S_ISREG(status.st_mode) || !strcmp(options->output, "-")))
		return usage_error("--max-size cannot take back what it wrote to %s; name a "
				   "file with -o",
				   destination->name);
	/* What the command prints must not land inside the recording. */
	if (is_standard_output(&status))
		dup2(STDERR_FILENO, STDOUT_FILENO);
	destination->is_shared_pipe = false;
	destination->keeps_old = true;
	*format = recorder_create(
		&(struct recorder_options){ options->live.limits, &options->live.sites,
					    options->max_size, destination, cgroup_path_of });
	return NULL;
}
