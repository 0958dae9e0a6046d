/* strace's flags, in groups, and the sets that their values name. */
#pragma once

#include "base/memory.h"
#include "cli/option_groups.h"
#include "cli/values.h"

extern const struct option_group strace_target_flags, strace_filter_flags, strace_output_flags,
	strace_time_flags, strace_summary_flags;

/* `instead` says what to do about it. */
struct error *refuse(const char *flag, const char *instead);

/* Defines a flag's function that only refuses it. */
#define REFUSAL(function, flag, instead)                                                        \
	static struct error *function(struct options *options UNUSED, const char *value UNUSED) \
	{                                                                                       \
		return refuse(flag, instead);                                                   \
	}

/* output.c: qualifiers of -e. */
struct error *set_quiet(struct options *options, const char *value);
struct error *set_decoded_fds(struct options *options, const char *value);
struct error *set_decoded_pids(struct options *options, const char *value);

/* sets.c. Each reads "all", "none" or a list, with any `!` in front, and replaces the set. */
struct set_word {
	const char *word;
	uint64_t bits;
};

/* `words` go up to a null one. Errors call each a `noun`. */
struct error *read_word_set(const char *text, const char *noun, const struct set_word *words,
			    uint64_t *bits);
/* Signal N is bit N - 1. */
struct error *read_signal_set(const char *text, struct abi_set *abis, uint64_t *bits);
struct error *read_fd_set(const char *text, struct fd_set *fds);
struct error *read_call_set(const char *text, struct abi_set *abis, struct selection *selection);
