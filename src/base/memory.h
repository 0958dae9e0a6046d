/* Allocation that ends the program instead of failing, and cleanup attributes. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* -1, 0 or 1, for sorting. */
#define ORDER_OF(left, right) (((left) > (right)) - ((left) < (right)))
#define UNUSED __attribute__((unused))
#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

void out_of_memory(void) __attribute__((noreturn));

/* The memory is zeroed. */
void *allocate(size_t size) __attribute__((malloc, returns_nonnull));
void *reallocate(void *memory, size_t size) __attribute__((returns_nonnull));
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *format_string_v(const char *format, va_list arguments)
	__attribute__((format(printf, 1, 0), returns_nonnull));

void free_indirect(void *pointer);
void close_indirect(const int *fd);
#define AUTO_FREE __attribute__((cleanup(free_indirect)))
#define AUTO_CLOSE __attribute__((cleanup(close_indirect)))

/* `alignment` is a power of two. */
static inline size_t round_up(size_t size, size_t alignment)
{
	return (size + alignment - 1) & ~(alignment - 1);
}
