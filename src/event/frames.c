#include "event/frames.h"

#include <endian.h>

struct __attribute__((packed)) stored_frame {
	uint64_t address;
	uint64_t module_offset;
	uint32_t function_offset;
	uint32_t line;
	uint8_t kind;
};

static void append_name(struct buffer *frames, const struct name *name)
{
	if (name->length)
		buffer_append(frames, name->text, name->length);
	buffer_append_char(frames, '\0');
}

void frame_append(struct buffer *frames, const struct frame *frame)
{
	struct stored_frame stored = { htole64(frame->address), htole64(frame->module_offset),
				       htole32(frame->function_offset), htole32(frame->line),
				       (uint8_t)frame->kind };

	BUFFER_PUSH(frames, stored);
	append_name(frames, &frame->function);
	append_name(frames, &frame->module);
	append_name(frames, &frame->source);
}

bool frames_of(const struct event *event, struct frames *frames)
{
	for (const struct chunk *chunk = first_chunk_of(event); chunk < end_of_chunks(event);
	     chunk = next_chunk(chunk)) {
		if (chunk->kind == CHUNK_FRAMES) {
			frames->next = (const char *)chunk->bytes;
			frames->end = frames->next + chunk->size;
			return true;
		}
	}
	return false;
}

static bool take_name(struct frames *frames, struct name *name)
{
	const char *end = memchr(frames->next, '\0', (size_t)(frames->end - frames->next));

	if (!end)
		return false;
	*name = (struct name){ frames->next, (size_t)(end - frames->next) };
	frames->next = end + 1;
	return true;
}

bool frame_next(struct frames *frames, struct frame *frame)
{
	const struct stored_frame *stored = (const void *)frames->next;

	if ((size_t)(frames->end - frames->next) < sizeof(*stored) || stored->kind > FRAME_GAP)
		return false;
	frames->next += sizeof(*stored);
	frame->kind = stored->kind;
	frame->address = le64toh(stored->address);
	frame->module_offset = le64toh(stored->module_offset);
	frame->function_offset = le32toh(stored->function_offset);
	frame->line = le32toh(stored->line);
	return take_name(frames, &frame->function) && take_name(frames, &frame->module) &&
	       take_name(frames, &frame->source);
}
