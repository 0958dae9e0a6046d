#include "live/writer.h"

#include <malloc.h>

#include "base/clock.h"
#include "base/memory.h"
#include "live/programs.h"
#include "stack/stage.h"

enum {
	/* A call's one record comes at its end, but stands at its start: leave it time to arrive.
	 */
	SETTLING_MS = 10,
	BUSY_PAUSE_MS = 2,
	IDLE_PAUSE_MS = 30,
	SHRINKING_INTERVAL_MS = 1000,
};

static void take_ring_errors(struct writer *writer)
{
	for (uint32_t index = 0; index < writer->drainers->count && !writer->error; index++) {
		struct ring *ring = &writer->drainers->each[index].ring;

		writer->error = ring->error;
		ring->error = NULL;
	}
	if (writer->error)
		timeline_abandon(writer->timeline);
}

/* A long trace would otherwise keep all that its worst burst ever took. */
static void shrink_if_due(struct writer *writer, uint64_t now)
{
	if (now < writer->next_shrinking)
		return;
	writer->next_shrinking = now + SHRINKING_INTERVAL_MS * NS_PER_MS;
	timeline_shrink(writer->timeline);
	spool_shrink(writer->drainers->spool);
	malloc_trim(0);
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
		writer->error = harvest_if_due(&writer->harvester, is_complete && is_finishing);
		take_ring_errors(writer);
		printer_flush(writer->printer);
		if (is_complete && !count)
			shrink_if_due(writer, limit);
		if (!timeline_is_done(writer->timeline))
			is_finishing =
				latch_wait(writer->finish,
					   count || !is_complete ? BUSY_PAUSE_MS : IDLE_PAUSE_MS);
	}
	programs_report(writer->hooks, writer->config, &writer->filter.sink);

	struct error *error = printer_finish(writer->printer);
	if (writer->error)
		error_destroy(error);
	else
		writer->error = error;
	latch_set(writer->done);
	return NULL;
}

struct error *writer_start(struct writer *writer, const struct live_config *config,
			   const struct hooks *hooks, const struct drainers *drainers)
{
	struct catalog catalog = { config->abis->abis,
				   BUFFER_ELEMENTS(&config->sites, struct site) };

	filter_stage_init(&writer->filter, &config->filter, &writer->printer->sink);
	writer->harvester = (struct harvester){ config, hooks, drainers };
	writer->config = config;
	writer->hooks = hooks;
	writer->drainers = drainers;
	writer->finish = writer->done = -1;
	writer->next_shrinking = hooks_now(hooks) + SHRINKING_INTERVAL_MS * NS_PER_MS;
	if (config->stacks.method)
		writer->stacks = stack_stage_create(&config->stacks, &writer->filter.sink);
	writer->timeline = timeline_create(&catalog, writer->stacks ?: &writer->filter.sink);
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
	stack_stage_destroy(writer->stacks);
	filter_stage_deinit(&writer->filter);
	close_indirect(&writer->finish);
	close_indirect(&writer->done);
	error_destroy(writer->error);
}
