/* Ordering and pairing, on simulated CPUs. */
#include "abi/selection.h"
#include "event/merge.h"
#include "filter/filter.h"
#include "unit.h"

enum {
	CPUS = 5,
	THREADS = 12,
	STEPS = 20000,
	STEP_NS = 50000
};

struct cpu {
	struct stream stream;
	struct buffer records;
	size_t read_count;
};

struct simulation {
	struct event_sink sink;
	uint64_t seed;
	struct abi_set abis;
	struct cpu cpus[CPUS];
	struct simulated_thread {
		/* The call that it is switched out of, if `head.time` is set. */
		struct call_record blocked;
		uint64_t made, shown;
		bool is_shown_as_begun;
	} threads[THREADS];
	uint64_t last_start, begun_count;
};

static enum stream_state read_record(struct stream *stream)
{
	struct cpu *cpu = container_of(stream, struct cpu, stream);

	if (cpu->read_count == BUFFER_COUNT(&cpu->records, struct call_record))
		return STREAM_EMPTY;
	stream->record =
		&BUFFER_ELEMENTS(&cpu->records, struct call_record)[cpu->read_count++].head;
	stream->size = sizeof(struct call_record);
	return STREAM_READY;
}

static void check_event(struct event_sink *sink, const struct event *event)
{
	struct simulation *simulation = container_of(sink, struct simulation, sink);
	struct simulated_thread *thread = &simulation->threads[event->record->tid];
	const struct call_record *call = call_of(event->record);

	assert_int_equal(call->arguments[0], thread->shown);
	assert_int_equal(thread->is_shown_as_begun, event->view == VIEW_CONTINUED);
	thread->is_shown_as_begun = event->view == VIEW_BEGUN;
	simulation->begun_count += event->view == VIEW_BEGUN;
	if (event->view != VIEW_CONTINUED) {
		assert_true(call->head.time > simulation->last_start);
		simulation->last_start = call->head.time;
	}
	if (event->view != VIEW_BEGUN && !(call->head.flags & CALL_UNFINISHED))
		assert_int_equal(call->result, thread->shown);
	thread->shown += event->view != VIEW_BEGUN;
}

static uint32_t slot_called(const struct abi *abi, const char *name)
{
	uint32_t slot = 0;

	while (!abi->syscalls[slot] || strcmp(abi->syscalls[slot]->name.text, name) != 0)
		slot++;
	return slot;
}

/* One thread begins a call, ends one, or does both, on any CPU. */
static void step(struct simulation *simulation, uint64_t now)
{
	uint64_t *seed = &simulation->seed;
	/* Thread 0 runs seldom, so its calls block for long. */
	uint32_t tid = random_below(seed, 3000) ? 1 + (uint32_t)random_below(seed, THREADS - 1) : 0;
	struct simulated_thread *thread = &simulation->threads[tid];
	struct call_record record = thread->blocked;

	thread->blocked.head.time = 0;
	if (record.head.time) {
		record.head.flags = CALL_RETURNED | CALL_AT_END;
	} else {
		bool blocks = !tid || !random_below(seed, 5);

		record = (struct call_record){
			.head = { RECORD_CALL, host_abis[0], .tid = tid, .time = now },
			.slot = slot_called(simulation->abis.abis[host_abis[0]],
					    random_below(seed, 2) ? "read" : "write"),
			.arguments = { thread->made++ },
		};
		record.head.flags = CALL_FIRST | (blocks ? CALL_ENTERED : CALL_RETURNED);
		if (blocks)
			thread->blocked = record;
	}
	record.end_time = now + 1;
	record.result = record.head.flags & CALL_RETURNED ? (int64_t)record.arguments[0] : -1;
	BUFFER_PUSH(&simulation->cpus[random_below(seed, CPUS)].records, record);
}

static void simulate(uint64_t seed, uint64_t max_events)
{
	struct simulation simulation = { { check_event }, seed };
	struct stream *streams[CPUS];
	uint64_t made = 0, shown = 0, count;

	abi_set_init(&simulation.abis, host_abis[0]);
	assert_ok(abi_set_wait(&simulation.abis));
	for (uint64_t i = 1; i <= STEPS; i++)
		step(&simulation, i * STEP_NS);
	for (int i = 0; i < CPUS; i++) {
		simulation.cpus[i].stream.read = read_record;
		streams[i] = &simulation.cpus[i].stream;
	}

	struct event_filter limit_on_events = { .max_events = max_events };
	struct filter_stage filter;
	filter_stage_init(&filter, &limit_on_events, &simulation.sink);

	struct timeline *timeline =
		timeline_create(&(struct catalog){ simulation.abis.abis }, &filter.sink);
	for (uint64_t limit = 0; limit <= (uint64_t)STEPS * STEP_NS + 1;) {
		limit += random_below(&seed, 500 * (uint64_t)STEP_NS);
		assert_true(merge_streams(streams, CPUS, limit, timeline, &count));
		timeline_advance(timeline, limit);
	}
	timeline_finish(timeline);

	for (int tid = 0; tid < THREADS; tid++) {
		made += simulation.threads[tid].made;
		shown += simulation.threads[tid].shown;
	}
	assert_int_equal(shown, max_events ?: made);
	assert_true(simulation.begun_count);
	timeline_destroy(timeline);
	filter_stage_deinit(&filter);
	for (int i = 0; i < CPUS; i++)
		buffer_deinit(&simulation.cpus[i].records);
	abi_set_deinit(&simulation.abis);
}

TEST(each_call_shows_once_and_in_order)
{
	for (uint64_t seed = 1; seed <= 10; seed++)
		simulate(seed, 0);
}

TEST(a_limit_on_events_is_exact)
{
	for (uint64_t seed = 1; seed <= 10; seed++)
		simulate(seed, 777 * seed);
}

RUN_TESTS(cmocka_unit_test(each_call_shows_once_and_in_order),
	  cmocka_unit_test(a_limit_on_events_is_exact))
