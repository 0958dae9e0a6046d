/* The user's own BPF programs. */
#include <unistd.h>

#include "base/memory.h"
#include "cli/option_groups.h"

/* A path may have spaces. With commas it is a list, unless there is such a file. */
bool take_program(struct options *options, const char *text)
{
	static const char blanks[] = " \t\r\n";
	AUTO_FREE char *path = format_string("%s", text + strspn(text, blanks));

	for (size_t end = strlen(path); end && strchr(blanks, path[end - 1]);)
		path[--end] = '\0';
	if (!is_program_path(path) || (strchr(path, ',') && access(path, F_OK)))
		return false;
	programs_add(&options->live.programs, path);
	return true;
}

static struct error *set_clang(struct options *options, const char *value)
{
	options->live.programs.compiler.path = value;
	return NULL;
}

static struct error *add_clang_options(struct options *options, const char *value)
{
	compiler_add_options(&options->live.programs.compiler, value);
	return NULL;
}

static const struct option_spec specs[] = {
	{ 0, "clang-path", "PATH", "the clang that compiles -e prog.c", set_clang },
	{ 0, "clang-opt", "OPTIONS", "more options for it, such as '-DLIMIT=5 -Iinclude'",
	  add_clang_options },
	{ 0 },
};

static struct error *settle(struct options *options)
{
	struct live_config *live = &options->live;

	if (!live->programs.each.size)
		return NULL;
	if (options->replay)
		return usage_error("a BPF program runs while tracing, so give it to `calltap "
				   "record`, not with -i");
	TRY(programs_prepare(&live->programs, &options->probes.prober, &live->sites));
	if (live->programs.undecided.has_list)
		live->filter.undecided = &live->programs.undecided;
	return NULL;
}

static void deinit(struct options *options)
{
	programs_deinit(&options->live.programs);
}

const struct option_group program_options = { "BPF programs", specs, NULL, settle, deinit };
