/* What strace's flags say about its format. */
#pragma once

#include "abi/selection.h"
#include "output/format.h"

enum hex_strings {
	HEX_NEVER,
	HEX_NON_ASCII_CHARACTERS,
	HEX_NON_ASCII_STRINGS,
	HEX_ALWAYS
};
enum constant_style {
	CONSTANTS_NAMED,
	CONSTANTS_RAW,
	CONSTANTS_VERBOSE
};

struct strace_options {
	/* For decoding. They are higher than `string_limit`, since strace counts what it cuts. */
	struct limits limits;
	uint32_t string_limit;
	uint32_t result_column;
	enum hex_strings hex_strings;
	enum constant_style constants;
	bool shows_paths;
	bool shows_comms;
	/* Of enum detail: the kinds of file that -yy describes, and DETAIL_INSTRUCTION for -i. */
	uint32_t details;
	bool shows_argument_names;
	bool has_colour;
	/* The calls that print in short, and those whose structs and arrays print at all. */
	struct selection abbreviated, followed;
};

/* strace's defaults, for that `-s`. */
void strace_options_init(struct strace_options *options, uint32_t string_limit);
/* Works out `limits`, so it goes after the flags that say what is shown. */
void strace_options_set_limit(struct strace_options *options, uint32_t string_limit);

struct error *strace_format_create(const struct strace_options *options, struct format **format);
