#include "stack/stage.h"

#include <uthash.h>

#include "base/memory.h"
#include "stack/kernel_frames.h"
#include "stack/unwind.h"

/* By the time that a call returns, its code may be gone, as after execve. */
struct begun_stack {
	struct call_key key;
	UT_hash_handle hh;
	size_t size;
	char frames[];
};

struct stack_stage {
	struct event_sink sink;
	uint32_t most_frames;
	struct kernel_frames kernel;
	struct begun_stack *begun;
	/* The event that is being passed on. */
	struct buffer flat;
	struct unwinder unwinder;
};

/* Of a call that was found asleep there are two stacks, and the first counts. */
struct captured {
	const struct chunk *kernel, *registers;
};

/* Copies the event but for its stack. */
static struct captured copy_event(const struct event *event, struct buffer *flat)
{
	const struct chunk *chunk = first_chunk_of(event);
	struct captured captured = { 0 };

	flat->size = 0;
	buffer_append(flat, event->record,
		      (size_t)((const char *)chunk - (const char *)event->record));
	for (; chunk < end_of_chunks(event); chunk = next_chunk(chunk)) {
		if (chunk->kind == CHUNK_KERNEL_STACK)
			captured.kernel = captured.kernel ?: chunk;
		else if (chunk->kind == CHUNK_REGISTERS)
			captured.registers = captured.registers ?: chunk;
		else if (chunk->kind != CHUNK_STACK && chunk->kind != CHUNK_PROBED_RETURNS)
			buffer_append(flat, chunk, CHUNK_SPACE(chunk->size));
	}
	return captured;
}

static void remember_stack(struct stack_stage *stage, const struct event *event,
			   const struct chunk *frames)
{
	struct begun_stack *begun = allocate(sizeof(*begun) + frames->size);

	begun->key = call_key_of(event);
	begun->size = frames->size;
	memcpy(begun->frames, frames->bytes, frames->size);
	HASH_ADD(hh, stage->begun, key, sizeof(begun->key), begun);
}

/* Returns false if the call had no stack when it was shown as begun. */
static bool recall_stack(struct stack_stage *stage, const struct event *event)
{
	struct call_key key = call_key_of(event);
	struct begun_stack *begun;

	HASH_FIND(hh, stage->begun, &key, sizeof(key), begun);
	if (!begun)
		return false;
	buffer_append(&stage->flat, begun->frames, begun->size);
	HASH_DEL(stage->begun, begun);
	free(begun);
	return true;
}

static void add_frames(struct stack_stage *stage, const struct event *event,
		       const struct captured *captured)
{
	struct stack stack = { &stage->flat, stage->most_frames };

	if (event->view == VIEW_CONTINUED && recall_stack(stage, event))
		return;
	if (captured->kernel)
		kernel_frames_add(&stage->kernel, captured->kernel, &stack);
	if (captured->registers)
		unwind(&stage->unwinder, event, captured->registers, &stack);
}

static void add_frames_chunk(struct stack_stage *stage, const struct event *event,
			     const struct captured *captured)
{
	struct buffer *flat = &stage->flat;
	struct chunk header = { .kind = CHUNK_FRAMES };
	size_t start = flat->size;

	BUFFER_PUSH(flat, header);
	add_frames(stage, event, captured);
	memset(buffer_reserve(flat, sizeof(uint64_t)), 0, sizeof(uint64_t));

	struct chunk *frames = (struct chunk *)(flat->bytes + start);
	frames->size = (uint32_t)(flat->size - start - sizeof(header));
	flat->size = start + CHUNK_SPACE(frames->size);
	if (event->view == VIEW_BEGUN)
		remember_stack(stage, event, frames);
}

static void pass_with_frames(struct stack_stage *stage, const struct event *event)
{
	struct captured captured = copy_event(event, &stage->flat);
	struct event framed = *event;

	if (captured.kernel || captured.registers)
		add_frames_chunk(stage, event, &captured);
	framed.record = (const struct record *)stage->flat.bytes;
	framed.size = stage->flat.size;
	sink_pass(&stage->sink, &framed);
}

static void take_event(struct event_sink *sink, const struct event *event)
{
	struct stack_stage *stage = container_of(sink, struct stack_stage, sink);

	if (event->record->kind == RECORD_MAPPING)
		processes_add_mapping(&stage->unwinder.processes, (const void *)event->record);
	else if (event->record->kind == RECORD_FILE)
		modules_add_name(&stage->unwinder.modules, (const void *)event->record);
	else
		pass_with_frames(stage, event);
}

struct event_sink *stack_stage_create(const struct stack_settings *settings,
				      struct event_sink *next)
{
	struct stack_stage *stage = allocate(sizeof(*stage));

	stage->sink = (struct event_sink){ take_event, next };
	stage->most_frames = settings->most_frames;
	stage->unwinder.method = settings->method;
	return &stage->sink;
}

void stack_stage_destroy(struct event_sink *sink)
{
	if (!sink)
		return;

	struct stack_stage *stage = container_of(sink, struct stack_stage, sink);
	struct begun_stack *begun = stage->begun;

	HASH_CLEAR(hh, stage->begun);
	while (begun) {
		struct begun_stack *following = begun->hh.next;

		free(begun);
		begun = following;
	}
	kernel_frames_deinit(&stage->kernel);
	modules_deinit(&stage->unwinder.modules);
	processes_deinit(&stage->unwinder.processes);
	buffer_deinit(&stage->flat);
	free(stage);
}
