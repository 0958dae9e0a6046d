#include "live/writer.h"

#include "base/clock.h"
#include "base/memory.h"

enum {
	/* A call's one record comes at its end, but stands at its start: leave it time to arrive.
	 */
	SETTLING_MS = 10,
	BUSY_PAUSE_MS = 2,
	IDLE_PAUSE_MS = 30,
	FLUSH_SIZE = 128 << 10,
};

static void flush(struct writer *writer)
{
	writer->error = writer->error ?: destination_flush(writer->destination);
	if (writer->error)
		timeline_abandon(writer->timeline);
}

static void write_event(struct event_sink *sink, const struct event *event)
{
	struct writer *writer = container_of(sink, struct writer, sink);

	writer->format->write(writer->format, event, &writer->destination->pending);
	if (writer->destination->pending.size >= FLUSH_SIZE)
		flush(writer);
}

static void take_ring_errors(struct writer *writer)
{
	for (uint32_t index = 0; index < writer->drainers->count && !writer->error; index++) {
		struct ring *ring = &writer->drainers->each[index].ring;

		writer->error = ring->error;
		ring->error = NULL;
	}
}

static void *write_trace(void *argument)
{
	struct writer *writer = argument;
	uint32_t ring_count = writer->drainers->count;
	AUTO_FREE struct stream **streams = allocate(ring_count * sizeof(struct stream *));
	bool is_finishing = false;

	/* It works for all of the traced threads, and must keep up when they fill every CPU. */
	raise_share();
	for (uint32_t index = 0; index < ring_count; index++)
		streams[index] = &writer->drainers->each[index].ring.stream;
	while (!timeline_is_done(writer->timeline)) {
		uint64_t limit = hooks_now(writer->hooks) - SETTLING_MS * NS_PER_MS, count;
		bool is_complete =
			merge_streams(streams, ring_count, is_finishing ? UINT64_MAX : limit,
				      writer->timeline, &count);

		if (is_complete)
			timeline_advance(writer->timeline, limit);
		if (is_complete && is_finishing)
			timeline_finish(writer->timeline);
		take_ring_errors(writer);
		flush(writer);
		if (!timeline_is_done(writer->timeline))
			is_finishing =
				latch_wait(writer->finish,
					   count || !is_complete ? BUSY_PAUSE_MS : IDLE_PAUSE_MS);
	}
	latch_set(writer->done);
	return NULL;
}

struct error *writer_start(struct writer *writer, const struct live_config *config,
			   const struct hooks *hooks, const struct drainers *drainers)
{
	writer->sink.put = write_event;
	writer->hooks = hooks;
	writer->drainers = drainers;
	writer->finish = writer->done = -1;
	writer->timeline = timeline_create((const struct abi *const *)config->abis->abis,
					   &config->filter, &writer->sink);
	TRY(latch_create(&writer->finish));
	TRY(latch_create(&writer->done));
	return thread_start(&writer->thread, "calltap-write", write_trace, writer);
}

void writer_join(struct writer *writer)
{
	if (writer->thread.is_running)
		latch_set(writer->finish);
	thread_join(&writer->thread);
}

void writer_deinit(struct writer *writer)
{
	if (!writer->timeline)
		return;
	writer_join(writer);
	timeline_destroy(writer->timeline);
	close_indirect(&writer->finish);
	close_indirect(&writer->done);
	error_destroy(writer->error);
}
