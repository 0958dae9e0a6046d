/* A place where a point's event is raised, and how its arguments are found there. */
#pragma once

#include "type/point.h"

enum term_kind {
	TERM_CONSTANT, /* `value` */
	TERM_CONTEXT, /* the kernel's address of the saved registers, or of a tracepoint's record */
	TERM_LOAD,    /* the `size` bytes at `left`, extended with zeros: 1, 2, 4 or 8 */
	TERM_BINARY,  /* `left` `operation` `right`, unsigned */
};

/* A 64-bit number that is worked out at each hit. */
struct term {
	enum term_kind kind;
	enum opcode operation;
	uint64_t value;
	uint8_t size;
	bool is_kernel_memory;
	const struct term *left, *right;
};

/* The low `size` bytes of a term, 8 at most. */
struct piece {
	const struct term *term;
	uint8_t size;
};

/*
 * A parameter's bytes, in the order that they would have in memory. A TYPE_ABSENT has none. An
 * object in memory is best given by its address, as a pointer that `is_place`.
 */
struct fetch {
	const struct piece *pieces;
	uint32_t count;
	/* Where the pointers in the parameter's type lead. */
	bool is_kernel_memory;
};

enum site_kind {
	SITE_KERNEL, /* `offset` bytes into the symbol `target`; with none, at that address */
	SITE_KERNEL_RETURN, /* the return from it */
	SITE_USER,	    /* `offset` bytes into the file `target` */
	SITE_USER_RETURN,   /* the return from the function that starts there */
	SITE_TRACEPOINT,    /* the one whose id is `offset` */
	SITE_FAULT,	    /* the perf software event `offset` */
	SITE_BREAKPOINT,    /* a debug register, set to the kernel address `offset` */
	SITE_NONE,	    /* nothing is attached: a user's program raises it */
};

struct site {
	struct point point;
	enum site_kind kind;
	/* A user's program is attached in place of calltap's. */
	bool has_filter;
	/* It is one of many, and is left out, with a notice, if the kernel will not probe it. */
	bool is_optional;
	const char *target;
	uint64_t offset;
	/* Where in the file an SDT marker's semaphore is, or 0. */
	uint64_t semaphore;
	/* One for each of the point's parameters. NULL for a SITE_NONE. */
	const struct fetch *fetches;
};
