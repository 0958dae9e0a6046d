#include "event/merge.h"

#include "base/memory.h"

struct head {
	uint64_t position;
	struct stream *stream;
};

static void sift_down(struct head *heap, size_t size, size_t at)
{
	struct head moving = heap[at];

	for (size_t child; (child = 2 * at + 1) < size; at = child) {
		if (child + 1 < size && heap[child + 1].position < heap[child].position)
			child++;
		if (moving.position <= heap[child].position)
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

/* Returns false if the stream is blocked. An empty one has nothing before any limit. */
static bool read_head(struct head *head)
{
	struct stream *stream = head->stream;
	enum stream_state state = stream->record ? STREAM_READY : stream->read(stream);

	head->position = state == STREAM_READY ? record_position(stream->record) : UINT64_MAX;
	return state != STREAM_BLOCKED;
}

bool merge_streams(struct stream *const *streams, size_t stream_count, uint64_t limit,
		   struct timeline *timeline, uint64_t *count)
{
	AUTO_FREE struct head *heap = allocate(stream_count * sizeof(*heap));

	*count = 0;
	for (size_t i = stream_count; i-- > 0;) {
		heap[i].stream = streams[i];
		if (!read_head(&heap[i]))
			return false;
		sift_down(heap, stream_count, i);
	}
	while (heap->position < limit && !timeline_is_done(timeline)) {
		timeline_add(timeline, heap->stream->record, heap->stream->size);
		++*count;
		heap->stream->record = NULL;
		if (!read_head(heap))
			return false;
		sift_down(heap, stream_count, 0);
	}
	return true;
}
