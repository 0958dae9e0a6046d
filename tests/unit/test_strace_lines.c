/* However tasks' events interleave, strace's format prints each of them once. */
#include <signal.h>

#include "strace/options.h"
#include "unit.h"

enum {
	/* Two processes, each a leader and its threads. */
	THREADS = 3,
	TASKS = 2 * THREADS,
	FIRST_TID = 100,
	STEPS = 400,
	RUNS = 100
};

struct world {
	struct abi *abi;
	struct format *format;
	struct buffer out;
	uint64_t seed, time;
	struct {
		bool is_live, is_in_call;
		struct call_record call;
	} tasks[TASKS];
	unsigned calls, results, signals, exits;
};

static struct record head_of(struct world *world, unsigned task, enum record_kind kind)
{
	return (struct record){ kind, (uint8_t)host_abis[0],
				.pid = FIRST_TID + task / THREADS * THREADS,
				.tid = FIRST_TID + task, .time = ++world->time };
}

static void send(struct world *world, const struct record *record, size_t size, enum view view)
{
	struct event event = { record, size, view, world->abi };

	if (record->kind == RECORD_CALL)
		event.syscall = world->abi->syscalls[call_of(record)->slot];
	world->format->write(world->format, &event, &world->out);
}

static void begin_call(struct world *world, unsigned task, const char *name)
{
	uint32_t slot = 0;

	while (!world->abi->syscalls[slot] ||
	       strcmp(world->abi->syscalls[slot]->name.text, name) != 0)
		slot++;
	world->tasks[task].call =
		(struct call_record){ head_of(world, task, RECORD_CALL), .slot = slot };
	world->calls++;
}

static void end_call(struct world *world, unsigned task)
{
	struct call_record *call = &world->tasks[task].call;

	call->head.flags |= CALL_RETURNED;
	call->end_time = ++world->time;
	send(world, &call->head, sizeof(*call),
	     world->tasks[task].is_in_call ? VIEW_CONTINUED : VIEW_WHOLE);
	world->tasks[task].is_in_call = false;
	world->results++;
}

static void block(struct world *world, unsigned task)
{
	send(world, &world->tasks[task].call.head, sizeof(struct call_record), VIEW_BEGUN);
	world->tasks[task].is_in_call = true;
}

static void end_task(struct world *world, unsigned task, uint32_t successor)
{
	if (world->tasks[task].is_in_call)
		end_call(world, task);

	struct exit_record record = { head_of(world, task, RECORD_EXIT), .successor = successor };
	record.head.flags = successor ? EXIT_SUPERSEDED : 0;
	send(world, &record.head, sizeof(record), VIEW_WHOLE);
	world->tasks[task].is_live = successor;
	world->exits++;
}

/* The call's end comes before its leader's, or if it is slow after it. */
static void exec_from_thread(struct world *world, unsigned thread, unsigned leader)
{
	bool is_slow = random_below(&world->seed, 2);

	begin_call(world, thread, "execve");
	(is_slow ? block : end_call)(world, thread);
	end_task(world, leader, FIRST_TID + thread);
	if (is_slow)
		end_call(world, thread);
	world->tasks[thread].is_live = false;
}

static void step(struct world *world)
{
	unsigned task = random_below(&world->seed, TASKS), leader = task / THREADS * THREADS;
	unsigned choice = random_below(&world->seed, 20);
	bool is_in_call = world->tasks[task].is_in_call;

	if (!world->tasks[task].is_live) {
		struct record start = head_of(world, task, RECORD_START);

		/* A process that has ended does not come back. */
		world->tasks[task].is_live = task == leader
						     ? world->time < STEPS / 10 && !world->exits
						     : world->tasks[leader].is_live;
		if (world->tasks[task].is_live)
			send(world, &start, sizeof(start), VIEW_WHOLE);
	} else if (choice < 4) {
		struct signal_record signal = { head_of(world, task, RECORD_SIGNAL),
						.info.number = SIGUSR1 };

		send(world, &signal.head, sizeof(signal), VIEW_WHOLE);
		world->signals++;
	} else if (choice == 4 && (task != leader || world->time > STEPS / 2)) {
		end_task(world, task, 0);
	} else if (is_in_call) {
		end_call(world, task);
	} else if (choice == 5 && task != leader && world->tasks[leader].is_live) {
		exec_from_thread(world, task, leader);
	} else {
		begin_call(world, task, "sync");
		(choice % 2 ? block : end_call)(world, task);
	}
}

static unsigned occurrences(const char *text, const char *word)
{
	unsigned count = 0;

	for (; (text = strstr(text, word)); text++)
		count++;
	return count;
}

TEST(each_event_prints_once)
{
	static struct strace_options options;
	struct abi *abi;

	assert_ok(abi_create(host_abis[0], builtin_descriptions, &abi));
	strace_options_init(&options, 32);
	options.pid_prefix = PID_AMONG_OTHERS;
	for (uint64_t run = 0; run < RUNS; run++) {
		struct world world = { abi, .seed = run };

		assert_ok(strace_format_create(&options, &world.format));
		world.format->begin(world.format,
				    &(struct trace_info){ .native_abi = host_abis[0] }, &world.out);
		for (int i = 0; i < STEPS; i++)
			step(&world);
		world.format->finish(world.format, &world.out);
		assert_int_equal(world.out.bytes[world.out.size - 1], '\n');
		buffer_append_char(&world.out, '\0');

		const char *text = world.out.bytes;
		assert_int_equal(occurrences(text, "sync(") + occurrences(text, "execve("),
				 world.calls);
		assert_int_equal(occurrences(text, " = 0\n"), world.results);
		assert_int_equal(occurrences(text, "--- SIGUSR1"), world.signals);
		assert_int_equal(occurrences(text, " +++\n"), world.exits);
		world.format->destroy(world.format);
		buffer_deinit(&world.out);
	}
	abi_destroy(abi);
}

RUN_TESTS(cmocka_unit_test(each_event_prints_once))
