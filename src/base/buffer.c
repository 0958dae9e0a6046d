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
