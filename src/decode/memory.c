/* Finds what was captured at an address. */
#include "decode/decoder.h"

const struct chunk *find_chunk(struct decoder *decoder, enum chunk_kind kind, uint64_t key)
{
	const struct chunk *start = decoder->cursors[kind], *chunk = start, *faulted = NULL;

	if (start == decoder->end_chunk || !decoder->work_left)
		return NULL;
	do {
		const struct chunk *candidate = chunk;

		spend_work(decoder, WORK_OF_SEARCH_STEP);
		chunk = next_chunk(chunk);
		if (chunk >= decoder->end_chunk)
			chunk = decoder->first_chunk;
		if (candidate->key != key || candidate->kind != kind)
			continue;
		if (candidate->status != CHUNK_FAULT) {
			decoder->cursors[kind] = chunk;
			return candidate;
		}
		/* A second try may have read more. */
		if (!faulted || candidate->size > faulted->size)
			faulted = candidate;
	} while (chunk != start);
	return faulted;
}
