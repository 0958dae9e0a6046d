/* How much room events have on their way, and what happens when it runs out. */
#include <unistd.h>

#include "cli/option_groups.h"
#include "cli/values.h"

#define LARGEST_RING (1ULL << 30)
#define USUAL_SPOOL (4ULL << 30)
#define LARGEST_SPOOL (1ULL << 40)

static const char overflows[] = "hold|drop";

static struct error *set_ring_size(struct options *options, const char *value)
{
	return parse_size("-m", value, (uint64_t)getpagesize(), 1, LARGEST_RING,
			  &options->live.ring_size);
}

static struct error *set_spool_size(struct options *options, const char *value)
{
	return parse_size("--spool-size", value, 1, 1, LARGEST_SPOOL, &options->live.spool_size);
}

static struct error *set_overflow(struct options *options, const char *value)
{
	unsigned choice;

	TRY(parse_choice("--overflow", value, overflows, &choice));
	options->overflow = OVERFLOW_HOLD + choice;
	return NULL;
}

static const struct option_spec specs[] = {
	{ 'm', "mmap-pages", "SIZE", "each CPU's ring, in pages or with K, M or G (2M)",
	  set_ring_size },
	{ 0, "spool-size", "SIZE", "how much may wait for a slow reader (4G)", set_spool_size },
	{ 0, "overflow", "MODE", "with no room: hold the traced tasks, or drop and count",
	  set_overflow, .choices = overflows },
	{ 0 },
};

static void set_defaults(struct options *options)
{
	options->live.spool_size = USUAL_SPOOL;
}

static struct error *settle(struct options *options)
{
	/* Pausing a whole system could pause the trace's own reader. */
	options->live.holds = options->overflow == OVERFLOW_BY_TARGET
				      ? !options->live.targets.is_system_wide
				      : options->overflow == OVERFLOW_HOLD;
	return NULL;
}

const struct option_group buffer_options = { "Buffers", specs, set_defaults, settle };
