#include "base/buffer.h"

#include "base/memory.h"

void buffer_grow(struct buffer *buffer, size_t room)
{
	buffer->capacity = round_up(buffer->size + buffer->size / 2 + room + 1, 256);
	buffer->bytes = reallocate(buffer->bytes, buffer->capacity);
}

void buffer_deinit(struct buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = format_string_v(format, arguments);
	va_end(arguments);
	buffer_append_string(buffer, text);
}

bool ids_contain(const struct buffer *ids, uint32_t id)
{
	for (size_t i = 0; i < BUFFER_COUNT(ids, uint32_t); i++)
		if (BUFFER_ELEMENTS(ids, uint32_t)[i] == id)
			return true;
	return false;
}

void buffer_sort(struct buffer *buffer, size_t element_size,
		 int (*compare)(const void *left, const void *right))
{
	if (buffer->size)
		qsort(buffer->bytes, buffer->size / element_size, element_size, compare);
}
