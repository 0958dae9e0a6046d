/* C types into the type model, by which values are captured and printed. */
#pragma once

#include "abi/abi.h"
#include "symbols/c_type.h"

enum {
	LARGEST_SHOWN_OBJECT = 1 << 20
};

struct type_style {
	/* If not NULL, a struct that this ABI's syscalls have too prints as it does there. */
	struct abi *abi;
	/* `char *` prints as a string. No other pointer is ever followed. */
	bool follows_strings;
};

/* The result is in the C type's arena. */
const struct type *shown_type(struct c_type *type, const struct type_style *style);
/* For bytes that are already at hand, as a map's are: pointers print as addresses. */
const struct type *type_from_btf(struct arena *arena, const struct btf *btf, uint32_t id);

struct type *absent_type(struct arena *arena, const char *reason);
/* Finds the integer, `*size` bytes wide, that holds a bit-field. Returns false if none can. */
bool place_bit_field(const struct c_member *member, uint64_t struct_size, struct field *field,
		     uint32_t *size);
