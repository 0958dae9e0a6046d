/* Colours a line once it is written, so that nothing else has to know about colour. */
#pragma once

#include "base/buffer.h"

/* As STRACE_COLORS names them. */
enum paint {
	PAINT_NONE,
	PAINT_SYSCALL,
	PAINT_ARGNAME,
	PAINT_ARGVAL,
	PAINT_CALL,
	PAINT_CONST,
	PAINT_COMMENT,
	PAINT_PUNCT,
	PAINT_RETVAL,
	PAINT_ERROR,
	PAINT_COUNT
};

struct palette {
	/* SGR codes, such as "1;33". */
	char codes[PAINT_COUNT][32];
	struct buffer plain;
};

/* `choices` is NULL, or as in "syscall=1;33:error=31". What is not valid in it is passed over. */
void palette_init(struct palette *palette, const char *choices);
void palette_deinit(struct palette *palette);

/* Colours what follows `start`, which is a line's beginning or else is among its arguments. */
void paint(struct palette *palette, struct buffer *out, size_t start, bool is_line_start);
