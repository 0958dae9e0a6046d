#include "live/ring.h"

#include <bpf/bpf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

static size_t space_for(uint32_t length)
{
	return BPF_RINGBUF_HDR_SZ + round_up(length, sizeof(uint64_t));
}

size_t ring_fill(const struct ring *ring)
{
	unsigned long consumed = __atomic_load_n(ring->consumer_position, __ATOMIC_RELAXED);

	return __atomic_load_n(ring->producer_position, __ATOMIC_ACQUIRE) - consumed;
}

static const char *unread_records(const struct ring *ring)
{
	return ring->data + (*ring->consumer_position & (ring->size - 1));
}

/* How many of the first `fill` bytes are finished records that fit in one block. */
static size_t measure_block(const struct ring *ring, size_t fill)
{
	const char *records = unread_records(ring);
	size_t size = 0;

	while (size < fill) {
		uint32_t length =
			__atomic_load_n((const uint32_t *)(records + size), __ATOMIC_ACQUIRE);

		if (length & BPF_RINGBUF_BUSY_BIT || size + space_for(length) > ring->block_size)
			break;
		size += space_for(length);
	}
	return size;
}

static bool has_unreported_losses(const struct ring *ring)
{
	return memcmp(&ring->noticed, &ring->reported, sizeof(ring->noticed)) != 0;
}

/* Gives the bytes back to the kernel, and returns the losses that came right after them. */
static struct losses consume(struct ring *ring, size_t size)
{
	unsigned long position = *ring->consumer_position + size;
	struct losses losses = { 0 };

	if (!has_unreported_losses(ring))
		ring->loss_position = __atomic_load_n(ring->producer_position, __ATOMIC_ACQUIRE);
	if (!has_unreported_losses(ring) || position >= ring->loss_position) {
		ring->noticed.events =
			__atomic_load_n(&ring->gauge->losses.events, __ATOMIC_RELAXED);
		ring->noticed.notices =
			__atomic_load_n(&ring->gauge->losses.notices, __ATOMIC_RELAXED);
	}
	if (position >= ring->loss_position) {
		losses = (struct losses){ ring->noticed.events - ring->reported.events,
					  ring->noticed.notices - ring->reported.notices };
		ring->reported = ring->noticed;
	}
	__atomic_store_n(ring->consumer_position, position, __ATOMIC_RELEASE);
	return losses;
}

bool ring_drain(struct ring *ring)
{
	bool has_room = true;
	size_t fill, size;

	pthread_mutex_lock(&ring->lock);
	while ((fill = ring_fill(ring)) >= ring->block_size && (size = measure_block(ring, fill))) {
		struct block *block = spool_store(ring->spool, unread_records(ring), size);

		has_room = block;
		if (!block)
			break;
		block->losses = consume(ring, size);
		*(ring->oldest ? &ring->newest->next : &ring->oldest) = block;
		ring->newest = block;
	}
	pthread_mutex_unlock(&ring->lock);
	return has_room;
}

/* Straight from the ring, which needs no room in the spool: the stream can always go on. */
static enum stream_state read_ring(struct ring *ring)
{
	size_t fill = ring_fill(ring);

	ring->reading_size = measure_block(ring, fill);
	memcpy(ring->reading, unread_records(ring), ring->reading_size);
	ring->following_losses = consume(ring, ring->reading_size);
	if (ring->reading_size || ring->following_losses.events || ring->following_losses.notices)
		return STREAM_READY;
	return fill ? STREAM_BLOCKED : STREAM_EMPTY;
}

static enum stream_state read_block(struct ring *ring)
{
	pthread_mutex_lock(&ring->lock);

	struct block *block = ring->oldest;
	enum stream_state state = block ? STREAM_READY : read_ring(ring);

	if (block)
		ring->oldest = block->next;
	pthread_mutex_unlock(&ring->lock);
	ring->read_bytes = 0;
	if (!block)
		return state;

	ring->reading_size = block->size;
	ring->following_losses = block->losses;
	ring->error = spool_retrieve(ring->spool, block, &ring->reading);
	return ring->error ? STREAM_BLOCKED : STREAM_READY;
}

static enum stream_state read_record(struct stream *stream)
{
	struct ring *ring = container_of(stream, struct ring, stream);

	while (ring->read_bytes == ring->reading_size) {
		if (ring->following_losses.events || ring->following_losses.notices) {
			ring->lost.losses = ring->following_losses;
			ring->following_losses = (struct losses){ 0 };
			stream->record = &ring->lost.head;
			stream->size = sizeof(ring->lost);
			return STREAM_READY;
		}

		enum stream_state state = read_block(ring);
		if (state != STREAM_READY)
			return state;
	}

	const char *header = ring->reading + ring->read_bytes;
	stream->size = *(const uint32_t *)header;
	stream->record = (const struct record *)(header + BPF_RINGBUF_HDR_SZ);
	ring->read_bytes += space_for((uint32_t)stream->size);
	ring->lost.head.time = record_position(stream->record);
	return STREAM_READY;
}

struct error *ring_init(struct ring *ring, size_t size, size_t block_size, struct gauge *gauge,
			struct spool *spool)
{
	size_t page = (size_t)getpagesize();
	int fd = bpf_map_create(BPF_MAP_TYPE_RINGBUF, "ring", 0, 0, (uint32_t)size, NULL);
	void *consumer = MAP_FAILED, *producer = MAP_FAILED;

	if (fd >= 0)
		consumer = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (consumer != MAP_FAILED)
		producer = mmap(NULL, page + 2 * size, PROT_READ, MAP_SHARED, fd, (off_t)page);
	if (producer == MAP_FAILED)
		return failure("cannot create a ring of %zu KiB: %m; give a smaller size with -m",
			       size >> 10);

	*ring = (struct ring){
		.stream.read = read_record,
		.fd = fd,
		.size = size,
		.block_size = block_size,
		.consumer_position = consumer,
		.producer_position = producer,
		.data = (char *)producer + page,
		.gauge = gauge,
		.spool = spool,
		.reading = reallocate(NULL, block_size),
		.lost.head = { .kind = RECORD_LOST, .abi = (uint8_t)host_abis[0] },
	};
	shared_lock_init(&ring->lock);
	return NULL;
}

void ring_deinit(struct ring *ring)
{
	size_t page = (size_t)getpagesize();

	if (!ring->data)
		return;
	for (struct block *block = ring->oldest, *following; block; block = following) {
		following = block->next;
		free(block->bytes);
		free(block);
	}
	free(ring->reading);
	error_destroy(ring->error);
	munmap(ring->consumer_position, page);
	munmap((void *)ring->producer_position, page + 2 * ring->size);
	close(ring->fd);
}
