#include "strace/options.h"

#include <sys/param.h>

enum {
	USUAL_COLUMN = 40,
	COUNTED_BYTES = 64 << 10,
	COUNTED_ELEMENTS = 4096,
	DUMPED_BYTES = 1 << 20
};

void strace_options_init(struct strace_options *options, uint32_t string_limit)
{
	*options = (struct strace_options){ .result_column = USUAL_COLUMN,
					    .pid_prefix = PID_ALWAYS,
					    .quiet = QUIET_ATTACH | QUIET_PERSONALITY };
	strace_options_set_limit(options, string_limit);
}

void strace_options_set_limit(struct strace_options *options, uint32_t string_limit)
{
	uint32_t captured = has_dumps(options) ? MAX(string_limit, DUMPED_BYTES) : string_limit;
	uint32_t details = options->details | DETAIL_INTERFACES;

	if (options->shows_paths || details & DETAILS_OF_FILES)
		details |= DETAILS_OF_PATHS;
	if (options->shows_comms)
		details |= DETAIL_RESULT_PIDS;
	options->string_limit = string_limit;
	options->limits = (struct limits){ captured, MAX(captured, COUNTED_BYTES),
					   MAX(string_limit, COUNTED_ELEMENTS), details };
}
