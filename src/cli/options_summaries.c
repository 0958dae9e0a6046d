/* Summaries in place of the lines, or after them. */
#include <sys/param.h>

#include "base/memory.h"
#include "cli/recordings.h"
#include "cli/values.h"
#include "live/cgroups.h"

enum {
	/* The most messages that sendmmsg and recvmmsg take. */
	LARGEST_BATCH = 1024
};

static const char modes[] = "thread|total|cgroup|file";

static struct error *want_only_summary(struct options *options, const char *value UNUSED)
{
	options->summary.place = SUMMARY_ONLY;
	return NULL;
}

static struct error *want_lines_too(struct options *options, const char *value UNUSED)
{
	options->summary.place = SUMMARY_AFTER_LINES;
	return NULL;
}

static struct error *set_mode(struct options *options, const char *value)
{
	options->summary.place = options->summary.place ?: SUMMARY_ONLY;
	return parse_choice("--summary-mode", value, modes, &options->summary.mode);
}

static const struct option_spec specs[] = {
	{ 's', "summary", NULL, "no lines, only each call's count, errors and times",
	  want_only_summary },
	{ 'S', "with-summary", NULL, "the lines, and then that summary", want_lines_too },
	{ 0, "summary-mode", "MODE", "sum up by thread, total, cgroup or file", set_mode,
	  .choices = modes },
	{ 0, "errno-summary", NULL, "also count each error", SETS(summary.shows_errors) },
	{ 0, "histogram", NULL, "also draw how long the calls took",
	  SETS(summary.shows_histograms) },
	{ 0 },
};

static void choose_style(struct options *options)
{
	struct summary_options *summary = &options->summary;

	if (options->dialect) {
		summary->style = SUMMARY_STRACE;
		summary->mode = SUMMARY_TOTAL;
	} else if (options->format_kind == FORMAT_JSON) {
		summary->style = SUMMARY_JSON;
	}
}

static bool can_count_in_kernel(const struct options *options)
{
	return options->summary.place == SUMMARY_ONLY && options->summary.mode != SUMMARY_BY_FILE &&
	       !filter_needs_events(&options->live.filter);
}

static char *name_cgroup(const void *names, uint64_t id)
{
	const struct replay *replay = names;

	return replay ? reader_cgroup_path(&replay->reader, id) : cgroup_path_of(id);
}

static struct error *settle(struct options *options)
{
	struct summary_options *summary = &options->summary;
	struct live_config *live = &options->live;

	if (!summary->place && (summary->shows_errors || summary->shows_histograms))
		summary->place = SUMMARY_ONLY;
	if (!summary->place)
		return NULL;
	if (options->format_kind == FORMAT_CHROME)
		return usage_error("--format chrome has no place for a summary; use --format json");
	choose_style(options);
	if (summary->place == SUMMARY_ONLY && summary->mode == SUMMARY_BY_FILE)
		live->limits.elements = MAX(live->limits.elements, LARGEST_BATCH);
	summary->limits = live->limits;
	summary->name_cgroup = name_cgroup;
	summary->cgroup_names = options->replay;
	live->summary = summary_create(summary);
	live->filter.hides_begun_calls = summary->place == SUMMARY_ONLY && !options->dialect;
	live->counts_in_kernel = can_count_in_kernel(options);
	live->notes_cgroups = summary->mode == SUMMARY_BY_CGROUP;
	live->times_cpu = summary->style == SUMMARY_STRACE && !summary->strace.has_wall_time;
	return NULL;
}

static void deinit(struct options *options)
{
	summary_destroy(options->live.summary);
}

const struct option_group summary_options = { "Summaries", specs, NULL, settle, deinit };
