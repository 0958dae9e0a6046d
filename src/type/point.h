/* Events other than syscalls: what they are called, and what they carry. */
#pragma once

#include "type/type.h"

enum point_kind {
	POINT_PROBE,
	POINT_TRACEPOINT,
	POINT_FAULT,
	POINT_PRINT,	/* its text is its first chunk, a CHUNK_VALUE of any length */
	POINT_VARIABLE, /* a global of a user's program, or an entry of its map, at the end */
};

struct point {
	enum point_kind kind;
	/* As it prints: "probe:handle", "sched:sched_switch". */
	struct name name;
	/* A struct. The bytes of its Nth field are the CHUNK_VALUE with the key N. */
	const struct type *parameters;
};
