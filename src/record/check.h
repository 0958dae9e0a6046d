/*
 * What the decoder and the formats take for granted, and a recording must therefore prove. Each
 * check returns what is wrong, or NULL, and relies on the checks of the object's parts.
 */
#pragma once

#include "event/event.h"

/* The highest values that a recording can hold. */
enum {
	LAST_TYPE_KIND = TYPE_HOOK,
	LAST_MEANING = MEANING_FLOAT,
	LAST_DIRECTION = DIRECTION_UPDATE,
	LAST_EXPRESSION_KIND = EXPRESSION_BINARY,
	LAST_POINT_KIND = POINT_VARIABLE,
	LAST_CHUNK_KIND = CHUNK_FD - 1,
};

/* How far a walk can go from one object. */
struct extent {
	/* References, one after the other. */
	uint32_t height;
	/* Structs and arrays, one inside the other. */
	uint32_t nesting;
	/* The terms of an expression, where one that is shared counts each time. */
	uint64_t terms;
};

const char *check_extent(const struct extent *extent);
const char *check_constant_set(const struct constant_set *set);
/* These two get the extent of the parts, and add their own share to it. */
const char *check_expression(const struct expression *expression, struct extent *extent);
const char *check_type(const struct type *type, struct extent *extent);
const char *check_syscall(const struct syscall *syscall);
const char *check_point(const struct point *point);
const char *check_abi(const struct abi *abi);

/* Formats print names as they are, so this replaces what a terminal or JSON would act on. */
void make_name_safe(char *text, size_t length);
