/* What fds, pids and interface indexes stood for. A recording may hold more than is asked for. */
#include "decode/decoder.h"

static const struct chunk *add_name(struct decoder *decoder, enum chunk_kind kind, uint64_t key,
				    struct value *value)
{
	const struct chunk *chunk = find_chunk(decoder, kind, key);

	if (chunk) {
		value->bytes = (const char *)chunk->bytes;
		value->size = chunk->size;
	}
	return chunk;
}

/* They follow the path. Most files have none, and a search for each would take quadratic time. */
static void add_details(const struct decoder *decoder, const struct chunk *path,
			struct value *value)
{
	const struct chunk *chunk = next_chunk(path);
	const struct file_details *details = (const void *)(chunk + 1);

	if (chunk < decoder->end_chunk && chunk->kind == CHUNK_FILE_DETAILS &&
	    chunk->key == path->key && chunk->size == sizeof(*details) &&
	    details->kind & decoder->limits->details)
		value->details = details;
}

static void identify_fd(struct decoder *decoder, uint64_t key, struct value *value)
{
	uint32_t wanted = decoder->limits->details;

	if (decoder->is_in_list && !(wanted & DETAIL_LISTED_FDS))
		return;
	/* AT_FDCWD means something only where the description has a name for it. */
	if ((int32_t)key < 0 && !(value->type->constants && wanted & DETAIL_CWD))
		return;

	const struct chunk *path = add_name(decoder, CHUNK_PATH, key, value);
	if (path && wanted & DETAILS_OF_FILES)
		add_details(decoder, path, value);
}

void identify(struct decoder *decoder, struct value *value)
{
	uint64_t key = (uint32_t)value->number | (decoder->is_in_result ? KEY_OF_RESULT : 0);
	uint32_t wanted = decoder->limits->details;

	if (decoder->is_in_result && !(wanted & result_detail(value->type)))
		return;
	if (value->type->meaning == MEANING_FD)
		identify_fd(decoder, key, value);
	else if (value->type->meaning == MEANING_PID)
		add_name(decoder, CHUNK_COMM, key, value);
	else if (wanted & DETAIL_INTERFACES && key)
		add_name(decoder, CHUNK_INTERFACE, key, value);
}
