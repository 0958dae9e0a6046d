/*
 * The type model: how bytes are laid out, and what they mean. Where an object lives is the
 * business of whoever walks a type: the plan compiler and the decoder.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "type/constants.h"
#include "wire/details.h"
#include "wire/plan.h"

enum type_kind {
	TYPE_NONE,
	TYPE_ABSENT, /* a variable that has no value here, for the reason in `name` */
	TYPE_INTEGER,
	TYPE_POINTER,
	TYPE_STRUCT,
	TYPE_STRING,  /* ends at a NUL, and stands only behind a pointer */
	TYPE_BYTES,   /* `length` bytes of data */
	TYPE_CHARS,   /* `length` bytes of text, which a NUL may end early */
	TYPE_ARRAY,   /* `length` elements of `inner` */
	TYPE_LIST,    /* pointers of type `inner`, up to a null one */
	TYPE_BITSET,  /* `length` bits, shown as the numbers, of type `inner`, of those set */
	TYPE_RECORDS, /* `inner` repeated through the room left, each `length` bytes long */
	TYPE_SIZED,   /* `inner`, of which only `length` bytes exist */
	TYPE_SHARING, /* `inner`, whose buffers hold `length` bytes in all */
	TYPE_SWITCH,  /* the case that `selector` picks, or else `inner` */
	TYPE_HOOK,    /* captured as `inner`, decoded by a function in C */
};

enum meaning {
	MEANING_DECIMAL,
	MEANING_HEX,
	MEANING_OCTAL,
	MEANING_ADDRESS,
	MEANING_FD,
	MEANING_PID,
	MEANING_INTERFACE, /* the index of a network interface */
	MEANING_ENUM,
	MEANING_FLAGS,
	MEANING_FLOAT, /* the bits of a float or a double */
};

enum direction {
	DIRECTION_IN,
	DIRECTION_OUT,
	DIRECTION_INTERRUPTED, /* written only when a signal interrupts the call */
	DIRECTION_INOUT,       /* shown before and after */
	DIRECTION_UPDATE,      /* shown once, as late as it is known */
};

enum expression_kind {
	EXPRESSION_CONSTANT, /* `value` */
	EXPRESSION_NAME,     /* the nearest field or parameter called `name` */
	EXPRESSION_RESULT,   /* or `left`, if given, until the call has succeeded */
	EXPRESSION_TARGET,   /* what `name` points to, or if no integer, the `type` at its start */
	EXPRESSION_PEEK,     /* the integer `type`, `value` bytes into the object being described */
	EXPRESSION_FITTED,   /* the lesser of `left` at entry and at exit */
	EXPRESSION_SHARE,    /* as much of `left` as the enclosing TYPE_SHARING has left */
	EXPRESSION_SOCKET,   /* family << 16 | protocol of the socket behind the fd `left`, or 0 */
	EXPRESSION_BINARY,   /* `left` `operation` `right` */
};

struct expression {
	enum expression_kind kind;
	enum opcode operation;
	uint64_t value;
	const struct name *name;
	const struct type *type;
	const struct expression *left, *right;
};

struct field {
	/* NULL for padding, and for a struct whose fields count as its parent's. */
	const struct name *name;
	const struct type *type;
	/* In bytes, or the register's number for a parameter. */
	uint32_t offset;
	/* A bit-field is `bit_size` bits of the integer `type`, above its lowest `bit_shift`. */
	uint8_t bit_shift, bit_size;
	/* Only the kernel sets it, so it means nothing at entry. */
	bool is_result;
};

struct switch_case {
	uint32_t value;
	const struct type *type;
};

struct type {
	enum type_kind kind;
	/* The bytes that it takes in a struct. What varies in length counts as 0. */
	uint32_t size;
	uint32_t alignment;
	/* A pointer in it leads to something that the kernel writes. */
	bool has_output;
	/* Zero is worth showing. */
	bool shows_zero;
	/* It was declared as a `struct`, and so has the kernel's name and layout. */
	bool is_tagged;
	bool is_signed;
	bool is_big_endian;
	/* For text: a name, which prints whole, rather than data, which is cut. */
	bool is_name;
	/* For a pointer: it is no value of the program's, but says where `inner` is. */
	bool is_place;
	/* For a pointer: a call that fails may write there too. */
	bool is_written_regardless;
	enum meaning meaning;
	enum direction direction;
	const struct constant_set *constants;
	const struct type *inner;
	union {
		/* NULL: as many as fit in the enclosing TYPE_SIZED. */
		const struct expression *length;
		const struct expression *selector;
	};
	/* What it was declared as, or for a hook the hook's name. */
	const struct name *name;
	/* For a bitset, the number of its lowest bit. For records, their alignment. */
	uint32_t parameter;
	uint32_t count;
	union {
		const struct field *fields;
		const struct switch_case *cases; /* sorted by value */
	};
};

/* How much of an object is captured and shown. */
struct limits {
	uint32_t data_bytes;
	uint32_t name_bytes;
	uint32_t elements;
	/* Of enum detail. */
	uint32_t details;
};

enum {
	LARGEST_STRING_LIMIT = 8 << 20
};

struct limits limits_for(uint32_t string_limit);

/* The most elements (bytes, for text, records and bitsets) that are taken of a sequence. */
uint32_t type_limit(const struct type *sequence, const struct limits *limits);

/* Whether the type is a sequence whose length is worked out from other values. */
static inline bool type_is_counted(const struct type *type)
{
	return type->kind >= TYPE_BYTES && type->kind <= TYPE_BITSET && type->length &&
	       type->length->kind != EXPRESSION_CONSTANT;
}

static inline const struct type *target_type(const struct expression *target,
					     const struct type *pointer)
{
	return pointer->inner->kind == TYPE_INTEGER ? pointer->inner : target->type;
}

/* What a trace must ask for to learn what a returned fd or pid stands for. */
static inline enum detail result_detail(const struct type *type)
{
	return type->meaning == MEANING_FD ? DETAIL_RESULT_FDS : DETAIL_RESULT_PIDS;
}

const struct type *type_case(const struct type *switch_type, uint32_t value);
const struct field *type_field(const struct type *struct_type, const struct name *name);

/* The bytes that `bits` bits take, in whole words. */
static inline uint64_t bitset_bytes(const struct type *bitset, uint64_t bits)
{
	uint64_t word_bits = 8 * (uint64_t)bitset->alignment;

	return (bits / word_bits + (bits % word_bits != 0)) * bitset->alignment;
}
