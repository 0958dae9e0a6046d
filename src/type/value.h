/* The interface between decoders, which emit values, and formats, which turn them into text. */
#pragma once

#include "type/type.h"

/* Descriptions cannot refer to themselves, so nesting has a bound, and a test checks it. */
enum {
	DEEPEST_NESTING = 32
};

enum value_kind {
	VALUE_INTEGER, /* `number`, with the meaning that `type` gives it */
	VALUE_ADDRESS, /* `number`: a pointer that is null, or whose target was not captured */
	VALUE_STRING,  /* `bytes`, as the traced program chose them */
	VALUE_WORD,    /* `bytes`, as a decoder wrote `number` or an IP address, say */
	VALUE_ABSENT,  /* `bytes` say why there is none */
	VALUE_STRUCT,  /* its fields follow, up to close() */
	VALUE_ARRAY,   /* its elements follow, up to close() */
};

struct value {
	enum value_kind kind;
	/* There is more of it than was captured. */
	bool is_cut;
	/* Even if zero or empty, it is worth showing. */
	bool shows_zero;
	/* It is what the call made of the value before it, which has the same name. */
	bool is_changed;
	/* The array lists what a set lacks. */
	bool is_complement;
	/* A pointer led to it, at `address`. */
	bool is_target;
	/* The call writes it, or something that it leads to. */
	bool has_output;
	uint64_t address;
	/* The name of its type or hook, and of the struct or call whose field it is, or NULL. */
	const struct name *type_name, *owner;
	/* NULL for an array's element, and for a result. */
	const struct name *name;
	const struct type *type;
	uint64_t number;
	/*
	 * For an integer: the path of an fd, or the name of a process or an interface, if known.
	 * For a struct or an array: the memory from where it starts.
	 */
	const char *bytes;
	size_t size;
	/* For an fd, or NULL. */
	const struct file_details *details;
};

struct value_sink {
	void (*put)(struct value_sink *sink, const struct value *value);
	/*
	 * Ends the innermost struct or array. Only here is `is_cut` known for it, and for an array
	 * that runs into unreadable memory, the address of that in `number`.
	 */
	void (*close)(struct value_sink *sink, const struct value *value);
	bool takes_complements;
	/* It wants what the kernel neither reads nor writes, too. */
	bool takes_unused;
};
