/* A growing run of bytes. A zeroed buffer is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct buffer {
	char *bytes;
	size_t size;
	size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t room);
void buffer_deinit(struct buffer *buffer);
#define AUTO_BUFFER __attribute__((cleanup(buffer_deinit)))

/* Returns the buffer's end, with `room` bytes after it. buffer_commit() keeps what was written. */
static inline char *buffer_reserve(struct buffer *buffer, size_t room)
{
	if (__builtin_expect(buffer->capacity - buffer->size <= room, 0))
		buffer_grow(buffer, room);
	return buffer->bytes + buffer->size;
}

static inline void buffer_commit(struct buffer *buffer, const char *end)
{
	buffer->size = (size_t)(end - buffer->bytes);
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
	char *end = buffer_reserve(buffer, size);

	/* In this order, since for all that the compiler knows the copy could change `size`. */
	buffer->size += size;
	memcpy(end, bytes, size);
}

static inline void buffer_append_string(struct buffer *buffer, const char *text)
{
	buffer_append(buffer, text, strlen(text));
}

static inline void buffer_append_char(struct buffer *buffer, char c)
{
	buffer_append(buffer, &c, 1);
}

static inline void buffer_repeat(struct buffer *buffer, char c, size_t count)
{
	memset(buffer_reserve(buffer, count), c, count);
	buffer->size += count;
}

/* Too slow for the path of every event. */
void buffer_printf(struct buffer *buffer, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* For buffers that serve as arrays. */
#define BUFFER_PUSH(buffer, element) buffer_append(buffer, &(element), sizeof(element))
#define BUFFER_COUNT(buffer, type) ((buffer)->size / sizeof(type))
#define BUFFER_ELEMENTS(buffer, type) ((type *)(buffer)->bytes)
#define BUFFER_SORT(buffer, type, compare) buffer_sort(buffer, sizeof(type), compare)
/* The buffer must not grow meanwhile. */
#define BUFFER_FOR_EACH(type, element, buffer)              \
	for (type *element = BUFFER_ELEMENTS(buffer, type); \
	     element && (const char *)element < (buffer)->bytes + (buffer)->size; element++)

void buffer_sort(struct buffer *buffer, size_t element_size,
		 int (*compare)(const void *left, const void *right));

/* For an array of uint32_t. */
bool ids_contain(const struct buffer *ids, uint32_t id);
