/* Many small objects that are freed together. A zeroed arena is empty. */
#pragma once

#include <stddef.h>

struct arena {
	struct arena_block *newest;
	size_t left;
};

/* The memory is zeroed. */
void *arena_allocate(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *source, size_t size)
	__attribute__((returns_nonnull));
char *arena_format(struct arena *arena, const char *format, ...)
	__attribute__((format(printf, 2, 3), returns_nonnull));
#define ARENA_NEW(arena, type, ...) \
	((type *)arena_copy(arena, &(type){ __VA_ARGS__ }, sizeof(type)))
#define ARENA_KEEP(arena, object) arena_copy(arena, &(object), sizeof(object))
void arena_deinit(struct arena *arena);
