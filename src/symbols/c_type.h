/*
 * A program's own types, from DWARF or BTF. Unlike those of the type model they may refer to
 * themselves, so a struct's members are read only when they are asked for.
 */
#pragma once

#include <elfutils/libdw.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "type/constants.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

enum {
	/* Only damaged files go deeper, by leading a type back to itself. */
	DEEPEST_DECLARATION = 64
};

enum c_kind {
	C_VOID,
	C_FUNCTION,
	C_INTEGER,
	C_FLOAT,
	C_ENUM,
	C_POINTER,
	C_ARRAY,
	C_STRUCT,
	C_UNION,
};

struct c_member {
	/* NULL if its own members count as its parent's, as those of a base class do. */
	const char *name;
	struct c_type *type;
	/* From the start of the struct, in the order of memory. */
	uint64_t bit_offset;
	/* 0 unless it is a bit-field. */
	uint32_t bit_size;
};

struct c_type {
	enum c_kind kind;
	/* As the source has it: "size_t", "struct file *". */
	const char *spelling;
	const char *tag;
	uint64_t size;
	bool is_signed;
	/* Plain `char`. */
	bool is_text;
	bool is_reference;
	/* A class with methods or bases, or a vector: its layout may not say how it is passed. */
	bool is_exotic;
	/* The language says so outright. */
	bool is_passed_by_value, is_passed_by_address;
	/* What a pointer or an array holds. */
	struct c_type *inner;
	/* Of elements, members or constants. */
	uint64_t count;
	const struct c_member *members;
	const struct constant *constants;

	struct arena *arena;
	/* Reads the members, and the size if the struct was only declared. */
	void (*complete)(struct c_type *type);
	Dwarf_Die die;
	const struct btf *btf;
	uint32_t btf_id;
};

struct c_type *c_type_from_btf(struct arena *arena, const struct btf *btf, uint32_t id);
struct c_type *c_type_from_die(struct arena *arena, Dwarf_Die *die);
/* The type of a variable or member, or of a function's result. */
struct c_type *c_type_of_die(struct arena *arena, Dwarf_Die *die);

struct c_type *c_void(struct arena *arena);
struct c_type *c_integer(struct arena *arena, uint64_t size, bool is_signed);
struct c_type *c_pointer_to(struct c_type *inner);
struct c_type *c_array_of(struct c_type *element, uint64_t count);
/* For readers of types. `tag` may be NULL. */
struct c_type *c_tagged(struct arena *arena, enum c_kind kind, const char *tag, uint64_t size);
void c_set_members(struct c_type *type, const struct buffer *members);
void c_add_constant(struct c_type *type, struct buffer *constants, const char *name,
		    uint64_t value);
void c_set_constants(struct c_type *type, struct buffer *constants);

static inline bool c_has_members(const struct c_type *type)
{
	return type->kind >= C_STRUCT;
}

/* Call this before looking at members or a size. Returns `type`. */
struct c_type *c_complete(struct c_type *type);
/* Appends every member that has a name, those of unnamed members too, as struct c_member. */
void c_named_members(struct c_type *type, struct buffer *members);

/* Formats print names as they are, so those from a file are first made harmless. */
struct name *harmless_name(struct arena *arena, const char *text);
