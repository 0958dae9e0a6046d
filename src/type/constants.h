/* Named constants: enums and sets of flags. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Names within one set of types are interned, so equal names are one object. */
struct name {
	const char *text;
	size_t length;
};

#define NAME(literal)                        \
	{                                    \
		literal, sizeof(literal) - 1 \
	}

struct constant {
	struct name name;
	/* Without the prefix that the whole set shares. */
	struct name short_name;
	uint64_t value;
	/* For a flag: the bits that must equal `value`. */
	uint64_t mask;
};

struct constant_set {
	/* An enum's are sorted by value. Flags are in the order in which they print. */
	const struct constant *constants;
	uint32_t count;
	/* What its names start with, or NULL. */
	const struct name *prefix;
	/* How a number that has no name prints: 8, 10 or 16. */
	uint8_t radix;
	/* Text shows the number, and the full name after it. */
	bool is_verbose;
};

/* Returns NULL if the enum has no name for the value. */
const struct constant *enum_find(const struct constant_set *set, uint64_t value);

struct flag_iterator {
	const struct constant_set *set;
	uint64_t value;
	uint64_t named_bits;
	uint32_t index;
};

/* Returns the next name that applies. At the end, `value & ~named_bits` has no name. */
const struct constant *flag_next(struct flag_iterator *flags);
