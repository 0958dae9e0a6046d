/* The stacks that events are shown with. */
#include "base/memory.h"
#include "cli/option_groups.h"
#include "cli/values.h"

enum {
	USUAL_FRAMES = 256,
	MOST_FRAMES = 4096,
	USUAL_BYTES = 64 << 10,
	LEAST_BYTES = 512,
	MOST_BYTES = 8 << 20,
};

static const char methods[] = "fp|dwarf";

static struct error *set_method(struct options *options, const char *value)
{
	const char *comma = strchrnul(value, ',');
	AUTO_FREE char *method = format_string("%.*s", (int)(comma - value), value);
	uint64_t bytes = USUAL_BYTES;
	unsigned choice;

	TRY(parse_choice("--call-graph", method, methods, &choice));
	if (*comma)
		TRY(parse_size("--call-graph", comma + 1, 1, LEAST_BYTES, MOST_BYTES, &bytes));
	options->live.stacks.method = (uint8_t)(STACK_FRAME_POINTERS + choice);
	options->live.stacks.most_bytes = (uint32_t)bytes;
	return NULL;
}

struct error *set_most_frames(struct options *options, const char *option, const char *value)
{
	uint64_t count;

	TRY(parse_count(option, value, 1, MOST_FRAMES, &count));
	options->live.stacks.most_frames = (uint32_t)count;
	return NULL;
}

static struct error *set_max_stack(struct options *options, const char *value)
{
	return set_most_frames(options, "--max-stack", value);
}

static const struct option_spec specs[] = {
	{ 0, "call-graph", "METHOD", "show each event's stack, by fp or dwarf[,SIZE] (64K)",
	  set_method, .choices = methods },
	{ 0, "max-stack", "N", "show at most this many frames (256)", set_max_stack },
	{ 0, "kernel-syscall-graph", NULL, "show the kernel's frames for syscalls too",
	  SETS(live.stacks.has_kernel_frames_in_calls) },
	{ 0 },
};

static struct error *settle(struct options *options)
{
	struct stack_settings *stacks = &options->live.stacks;

	if (options->dialect)
		stacks->method = options->strace.shows_stacks ? STACK_DWARF : STACK_NONE;
	else if (!stacks->method && (stacks->most_frames || stacks->has_kernel_frames_in_calls))
		stacks->method = STACK_DWARF;
	/* --format strace shows whatever stacks the events have, in a replay too. */
	options->strace.shows_stacks = true;
	/* A summary alone shows none. */
	if (options->live.counts_in_kernel && !options->live.sites.size)
		stacks->method = STACK_NONE;
	stacks->most_frames = stacks->most_frames ?: USUAL_FRAMES;
	stacks->most_bytes = stacks->most_bytes ?: USUAL_BYTES;
	return NULL;
}

const struct option_group stack_options = { "Stacks", specs, NULL, settle };
