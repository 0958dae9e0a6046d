/* What the walker, its expressions and its hooks share. */
#pragma once

#include "decode/decode.h"

/* A typed thing in the traced task, and what was captured of it. */
struct object {
	const struct type *type;
	const struct name *name;
	/* Its address, or for a register its value. */
	uint64_t address;
	bool is_in_register;
	/* Which capture `bytes` come from: CHUNK_INPUT or CHUNK_OUTPUT. */
	uint8_t side;
	/* Why there is no more than `captured`: an enum chunk_status. */
	uint8_t status;
	bool is_changed;
	bool shows_zero;
	/* A pointer led to it, and the call writes what that pointer leads to. */
	bool is_target, has_output;
	const struct name *hook;
	const uint8_t *bytes;
	uint64_t captured;
	/* How many bytes exist, where a size says so. Otherwise UNBOUNDED. */
	uint64_t room;
	/* For memory that the kernel updates: as many bytes again, as they were at entry. */
	const uint8_t *before;
};

#define UNBOUNDED UINT64_MAX
#define NO_BYTES ((const uint8_t *)"")

struct scope {
	const struct scope *outer;
	const struct object *fields;
};

struct decoder {
	const struct event *event;
	const struct limits *limits;
	struct value_sink *sink;
	const struct scope *scope;
	/* The nearest struct that has a name, or else the call. */
	const struct name *owner;
	/* The phase in which outputs were captured, or PHASE_ENTRY if none were. */
	enum phase phase;
	bool is_in_result;
	/* Within a bitset or records, where fds are named only with DETAIL_LISTED_FDS. */
	bool is_in_list;
	uint64_t work_left;
	/* What the enclosing TYPE_SHARING has left. */
	uint64_t shared;
	const struct chunk *first_chunk, *end_chunk;
	/* Chunks are mostly asked for in the order in which they were captured. */
	const struct chunk *cursors[CHUNK_PATH + 1];
};

/*
 * Pointers can lead to the same bytes again and again, and a recording chooses its own types. So
 * an event's size sets how much work it gets, far more than any real one needs.
 */
enum {
	WORK_OF_SEARCH_STEP = 1,
	/* A field, an element, or a byte of text. */
	WORK_OF_VALUE = 256,
	WORK_PER_EVENT = (32 << 10) * WORK_OF_VALUE,
	WORK_PER_BYTE = 16 * WORK_OF_VALUE,
};

/* Returns false once none is left. What remains of the event then shows as cut. */
static inline bool spend_work(struct decoder *decoder, uint64_t work)
{
	decoder->work_left -= work < decoder->work_left ? work : decoder->work_left;
	return decoder->work_left;
}

/* memory.c */
const struct chunk *find_chunk(struct decoder *decoder, enum chunk_kind kind, uint64_t key);
/* Points the object at what one side captured at its address, which may be nothing. */
void fetch(struct decoder *decoder, struct object *object, enum chunk_kind side);
/* Whether, in this view of the call, the kernel has written to where the pointer leads. */
bool is_written(const struct decoder *decoder, const struct type *pointer);
/* What `pointer`, which holds `address`, leads to in this view of the call. */
struct object dereference(struct decoder *decoder, const struct object *pointer, uint64_t address);
struct object part_of(const struct object *whole, const struct type *type, uint64_t offset);
struct object field_of(const struct decoder *decoder, const struct object *whole,
		       const struct field *field);
/* Reads an integer or a pointer, extended by its sign. Returns false if it was not captured. */
bool load_integer(const struct object *object, uint64_t *value);
bool load_field(const struct object *object, const struct field *field, uint64_t *value);

/* evaluate.c. Returns false if the value depends on something that was not captured. */
bool evaluate(struct decoder *decoder, const struct object *here,
	      const struct expression *expression, uint64_t *value);

/* identity.c: adds what an fd, a pid or the index of an interface stood for, if that is known. */
void identify(struct decoder *decoder, struct value *value);

/* walk.c */
void walk(struct decoder *decoder, struct object *object);
/* Takes off switches and sizes. Returns false if they depend on what was not captured. */
bool settle(struct decoder *decoder, struct object *object);
/* A value that has the object's name, for the caller to fill in. */
struct value value_for(const struct decoder *decoder, const struct object *object,
		       enum value_kind kind);
void put_integer(struct decoder *decoder, const struct object *object, uint64_t number);
void put_address(struct decoder *decoder, const struct object *object, uint64_t address);
void put_word(struct decoder *decoder, const struct object *object, const char *format, ...)
	PRINTF_LIKE(3);

/* Gives a struct's fields as if they were its parent's. */
void walk_embedded(struct decoder *decoder, struct object *object);

/* point.c */
void walk_point(struct decoder *decoder);
/* For a pointer that `is_place`. */
void walk_place(struct decoder *decoder, const struct object *pointer, uint64_t address);
void put_absent(struct decoder *decoder, const struct object *object, const struct name *reason);

/* sequence.c: strings, buffers, arrays, lists, bitsets and records. */
void walk_sequence(struct decoder *decoder, const struct object *object);
/* A recording holds enough for every format, which can be more than this one would capture. */
uint64_t bytes_within_limit(const struct decoder *decoder, const struct object *object);
/* How many elements exist, whether captured or not. */
bool sequence_length(struct decoder *decoder, const struct object *object, uint64_t *length);

/* hooks.c. A hook gets the object with the type that it was captured as. */
typedef void hook_function(struct decoder *decoder, const struct object *object);
hook_function *find_hook(const struct name *name);
/* hook_needs.c. A hook that assumes anything of its type must be listed there. */
bool hook_takes(const struct name *hook, const struct type *type);
/* The structs and arrays that it may open besides those of its type. */
uint32_t hook_nesting(const struct name *hook);
