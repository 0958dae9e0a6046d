/* What the walker, its expressions and its hooks share. */
#pragma once

#include "decode/object.h"

/* evaluate.c. Returns false if the value depends on something that was not captured. */
bool evaluate(struct decoder *decoder, const struct object *here,
	      const struct expression *expression, uint64_t *value);

/* identity.c: adds what an fd, a pid or the index of an interface stood for, if that is known. */
void identify(struct decoder *decoder, struct value *value);

/* walk.c */
void walk(struct decoder *decoder, struct object *object);
bool unwrap(struct decoder *decoder, struct object *object);

static inline bool is_wrapper(const struct type *type)
{
	return type->kind >= TYPE_SIZED && type->kind != TYPE_HOOK;
}

/* Takes off switches and sizes. Returns false if they depend on what was not captured. */
static inline bool settle(struct decoder *decoder, struct object *object)
{
	return !is_wrapper(object->type) || unwrap(decoder, object);
}

void put_integer(struct decoder *decoder, const struct object *object, uint64_t number);
void put_address(struct decoder *decoder, const struct object *object, uint64_t address);
void put_ready_word(struct decoder *decoder, const struct object *object, const char *word,
		    size_t length);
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
