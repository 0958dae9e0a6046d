/*
 * An event's stack: one CHUNK_FRAMES, which means the same on any machine and needs no binaries.
 *
 * Frames follow each other, innermost first, with no padding. Each is its address (8 bytes), its
 * offset in the module (8), its offset in the function (4), its line (4) and its kind (1), all
 * little-endian, and then its function, module and source file, each with a NUL.
 */
#pragma once

#include "base/buffer.h"
#include "event/event.h"

enum frame_kind {
	FRAME_CALL,
	/* It shares its address with the next frame, into which it was inlined. */
	FRAME_INLINED,
	FRAME_KERNEL,
	/* Stands for frames that are not known. A cut stack ends with one. */
	FRAME_GAP,
};

/* A string that is not known is empty, and a line 0. */
struct frame {
	enum frame_kind kind;
	uint64_t address;
	/* Into the module's file. */
	uint64_t module_offset;
	uint32_t function_offset;
	uint32_t line;
	struct name function, module, source;
};

void frame_append(struct buffer *frames, const struct frame *frame);

/* What is left to read of a stack. */
struct frames {
	const char *next, *end;
};

/* Returns false if the event has no stack. */
bool frames_of(const struct event *event, struct frames *frames);
/* Returns false at the end, or where the bytes are damaged. */
bool frame_next(struct frames *frames, struct frame *frame);
