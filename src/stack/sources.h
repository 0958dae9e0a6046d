/* The functions, files and lines that an address in a binary stands for. */
#pragma once

#include "event/frames.h"
#include "symbols/binary.h"

struct sources {
	const struct binary *binary;
	/* An array of struct unit_range, by address. */
	struct buffer ranges;
};

void sources_init(struct sources *sources, const struct binary *binary);
void sources_deinit(struct sources *sources);

/*
 * Appends a frame for each function that is inlined at `address`, and one for the function that
 * holds it. They start from `frame`, whose address is `distance` bytes further on.
 */
void sources_describe(const struct sources *sources, uint64_t address, unsigned distance,
		      struct frame frame, struct buffer *frames);

static inline struct name name_of(const char *text)
{
	return (struct name){ text, text ? strlen(text) : 0 };
}
