/* What to trace. */
#include "cli/option_groups.h"

static struct error *add_events(struct options *options, const char *value)
{
	return selection_add(&options->live.selection, options->live.abis, value);
}

static const struct option_spec specs[] = {
	{ 'e', "event", "LIST", "names, globs and classes: openat,'stat*',%network,'!futex'",
	  add_events },
	{ 0 },
};

const struct option_group event_options = { "Events", specs };
