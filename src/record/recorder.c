#include "record/recorder.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/memory.h"
#include "record/blocks.h"
#include "record/events.h"
#include "record/schema.h"
#include "record/window.h"
#include "record/zone.h"
#include "type/site.h"

enum {
	USUAL_BLOCK_SIZE = 512 << 10,
	LEAST_BLOCKS_PER_WINDOW = 8,
	/* As much as SIGKILL can cost, and as long as the reader of a pipe must wait. */
	LONGEST_DELAY_MS = 100,
};

struct recorder {
	struct format format;
	struct recorder_options options;
	size_t block_size;
	ZSTD_CCtx *compressor;
	struct schema schema;
	struct event_packer packer;
	struct window window;
	/* The next block's contents, and the same as they go into the file. */
	struct buffer contents, block;
	bool has_abi[ABI_COUNT], has_syscall[ABI_COUNT][SYSCALL_SLOTS];
	uint64_t latest_cgroup;
	/* All events so far, and those that are in blocks. */
	uint64_t events, sealed_events;
	/* When the open block must be written, or 0. */
	uint64_t deadline;
};

static struct recorder *recorder_of(struct format *format)
{
	return container_of(format, struct recorder, format);
}

static void write_block(struct recorder *recorder, struct buffer *out)
{
	struct destination *destination = recorder->options.destination;
	bool is_lasting = recorder->contents.bytes[0] != BLOCK_EVENTS;

	put_block(recorder->compressor, &recorder->contents, &recorder->block);
	if (recorder->options.max_size && !destination->error)
		destination->error = window_admit(&recorder->window, &recorder->block, is_lasting);
	buffer_append(out, recorder->block.bytes, recorder->block.size);
	recorder->contents.size = recorder->block.size = 0;
}

/* Between blocks of events, `contents` gathers the definitions that the next one needs. */
static void seal_events(struct recorder *recorder, struct buffer *out)
{
	if (recorder->events == recorder->sealed_events)
		return;
	if (recorder->contents.size)
		write_block(recorder, out);
	put_varint(&recorder->contents, BLOCK_EVENTS);
	put_varint(&recorder->contents, recorder->sealed_events);
	event_packer_drain(&recorder->packer, &recorder->contents);
	write_block(recorder, out);
	recorder->sealed_events = recorder->events;
	recorder->deadline = 0;
}

static void begin_definition(struct recorder *recorder, enum definition_kind kind, uint64_t id)
{
	if (!recorder->contents.size)
		put_varint(&recorder->contents, BLOCK_DEFINITIONS);
	put_varint(&recorder->contents, kind);
	put_varint(&recorder->contents, id);
}

static void define_cgroup(struct recorder *recorder, uint64_t id)
{
	if (!id || id == recorder->latest_cgroup)
		return;
	recorder->latest_cgroup = id;
	if (schema_cgroup_path(&recorder->schema, id))
		return;

	AUTO_FREE char *path = recorder->options.name_cgroup(id);
	begin_definition(recorder, DEFINITION_CGROUP, id);
	code_cgroup(&recorder->schema, id, path ?: "");
}

static void define_what_is_new(struct recorder *recorder, const struct event *event)
{
	enum abi_id abi = abi_id_of(event->abi);

	if (!recorder->has_abi[abi]) {
		recorder->has_abi[abi] = true;
		begin_definition(recorder, DEFINITION_ABI, abi);
		code_abi(&recorder->schema, (struct abi *)event->abi);
	}
	if (!event->syscall || event->record->abi == ABI_FOREIGN)
		return;

	uint32_t slot = call_of(event->record)->slot;
	if (!recorder->has_syscall[abi][slot]) {
		recorder->has_syscall[abi][slot] = true;
		begin_definition(recorder, DEFINITION_SYSCALL, abi);
		put_varint(&recorder->contents, slot);
		code_syscall(&recorder->schema, &(const struct syscall *){ event->syscall });
	}
}

static void write_event(struct format *format, const struct event *event, struct buffer *out)
{
	struct recorder *recorder = recorder_of(format);

	define_what_is_new(recorder, event);
	define_cgroup(recorder, chunk_key(event, CHUNK_CGROUP));
	pack_event(&recorder->packer, event);
	recorder->events++;
	if (recorder->packer.rest.size + recorder->packer.times.size >= recorder->block_size)
		seal_events(recorder, out);
}

static void begin(struct format *format, const struct trace_info *info, struct buffer *out)
{
	struct recorder *recorder = recorder_of(format);
	const struct buffer *sites = recorder->options.sites;
	uint32_t count = BUFFER_COUNT(sites, struct site);
	AUTO_FREE struct point *points = allocate(count * sizeof(*points));
	struct opening opening = { *info, recorder->options.limits.data_bytes,
				   recorder->options.limits.details, .points = points,
				   .point_count = count };

	for (uint32_t i = 0; i < count; i++)
		points[i] = BUFFER_ELEMENTS(sites, struct site)[i].point;
	describe_time_zone(opening.time_zone, sizeof(opening.time_zone));
	put_signature(&recorder->block);
	put_varint(&recorder->contents, BLOCK_OPENING);
	code_opening(&recorder->schema, &opening);
	write_block(recorder, out);
}

static void seal_if_due(struct format *format, struct buffer *out)
{
	struct recorder *recorder = recorder_of(format);
	uint64_t now = monotonic_ns();

	if (recorder->events > recorder->sealed_events && !recorder->deadline)
		recorder->deadline = now + LONGEST_DELAY_MS * NS_PER_MS;
	if (now >= recorder->deadline)
		seal_events(recorder, out);
}

static void finish(struct format *format, struct buffer *out)
{
	struct recorder *recorder = recorder_of(format);

	seal_events(recorder, out);
	put_varint(&recorder->contents, BLOCK_CLOSING);
	put_varint(&recorder->contents, recorder->events);
	write_block(recorder, out);
}

static void destroy(struct format *format)
{
	struct recorder *recorder = recorder_of(format);

	ZSTD_freeCCtx(recorder->compressor);
	schema_deinit(&recorder->schema);
	event_packer_deinit(&recorder->packer);
	window_deinit(&recorder->window);
	buffer_deinit(&recorder->contents);
	buffer_deinit(&recorder->block);
	free(recorder);
}

struct format *recorder_create(const struct recorder_options *options)
{
	struct recorder *recorder = allocate(sizeof(*recorder));

	*recorder = (struct recorder){
		.format = { write_event, destroy, .begin = begin, .pause = seal_if_due,
			    .finish = finish },
		.options = *options,
		.block_size = MIN(USUAL_BLOCK_SIZE,
				  (options->max_size ?: UINT64_MAX) / LEAST_BLOCKS_PER_WINDOW),
		.compressor = ZSTD_createCCtx(),
		.schema.out = &recorder->contents,
		.window = { options->destination, options->max_size },
	};
	if (!recorder->compressor)
		out_of_memory();
	return &recorder->format;
}
