/* Shares the writing of lines among threads, while events come faster than one can write them. */
#include <sched.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/thread.h"
#include "output/format.h"

enum {
	/* So many events with no pause mean that more are waiting. Until then, other CPUs are left
	 * to the traced. */
	BACKLOG_EVENTS = 32 << 10,
	BATCH_BYTES = 128 << 10,
	/* Past this, the thread that merges events and writes lines out is the limit. */
	MOST_HELPERS = 4,
	BATCHES_EACH = 3,
	BATCH_COUNT = BATCHES_EACH * (1 + MOST_HELPERS) + 1
};

struct batch {
	/* Each a struct event, and its record after it. */
	struct buffer events;
	struct buffer lines;
	bool is_written;
};

struct line_writer {
	struct parallel_format *parallel;
	struct format *format;
	struct thread thread;
};

struct parallel_format {
	struct format format;
	/* The first is the caller's own. */
	struct line_writer writers[1 + MOST_HELPERS];
	int writer_count;
	size_t unpaused_events;

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct batch batches[BATCH_COUNT];
	/* Counts of the batches that have been filled, taken by a writer, and given out. */
	uint64_t filled, taken, given;
	bool is_ending;
};

/* Each batch that has been used keeps its memory, so fewer writers go round fewer. */
static struct batch *batch_at(struct parallel_format *parallel, uint64_t number)
{
	return &parallel->batches[number % (BATCHES_EACH * (uint64_t)parallel->writer_count + 1)];
}

/* Call it with the lock held. It lets go of that while it works. */
static void write_batch_or_wait(const struct line_writer *writer)
{
	struct parallel_format *parallel = writer->parallel;

	if (parallel->taken == parallel->filled) {
		pthread_cond_wait(&parallel->changed, &parallel->lock);
		return;
	}

	struct batch *batch = batch_at(parallel, parallel->taken++);
	/* A copy, so that threads share no cache line that they write. */
	struct buffer lines = batch->lines;

	pthread_mutex_unlock(&parallel->lock);
	for (char *at = batch->events.bytes, *end = at + batch->events.size; at < end;) {
		struct event *event = (struct event *)at;

		event->record = (const struct record *)(event + 1);
		writer->format->write(writer->format, event, &lines);
		at += sizeof(*event) + round_up(event->size, sizeof(uint64_t));
	}
	pthread_mutex_lock(&parallel->lock);
	batch->lines = lines;
	batch->is_written = true;
	pthread_cond_broadcast(&parallel->changed);
}

static void *help(void *argument)
{
	const struct line_writer *writer = argument;

	pthread_mutex_lock(&writer->parallel->lock);
	while (!writer->parallel->is_ending)
		write_batch_or_wait(writer);
	pthread_mutex_unlock(&writer->parallel->lock);
	return NULL;
}

/* Hands on the batch being filled, and gives out lines until at most so many batches are left. */
static void exchange_batches(struct parallel_format *parallel, uint64_t most_left,
			     struct buffer *out)
{
	pthread_mutex_lock(&parallel->lock);
	parallel->filled += batch_at(parallel, parallel->filled)->events.size > 0;
	pthread_cond_broadcast(&parallel->changed);
	while (parallel->filled - parallel->given > most_left) {
		struct batch *oldest = batch_at(parallel, parallel->given);

		if (!oldest->is_written) {
			write_batch_or_wait(&parallel->writers[0]);
			continue;
		}
		if (out->size) {
			buffer_append(out, oldest->lines.bytes, oldest->lines.size);
		} else {
			struct buffer empty = *out;

			*out = oldest->lines;
			oldest->lines = empty;
		}
		oldest->events.size = oldest->lines.size = 0;
		oldest->is_written = false;
		parallel->given++;
	}
	pthread_mutex_unlock(&parallel->lock);
}

static void write_event(struct format *format, const struct event *event, struct buffer *out)
{
	struct parallel_format *parallel = container_of(format, struct parallel_format, format);

	if (++parallel->unpaused_events < BACKLOG_EVENTS) {
		parallel->writers[0].format->write(parallel->writers[0].format, event, out);
		return;
	}

	struct buffer *events = &batch_at(parallel, parallel->filled)->events;

	BUFFER_PUSH(events, *event);
	memcpy(buffer_reserve(events, event->size + sizeof(uint64_t)), event->record, event->size);
	events->size += round_up(event->size, sizeof(uint64_t));
	if (events->size < BATCH_BYTES)
		return;
	/* If one cannot start, its share falls to the others. */
	for (int i = 1; i < parallel->writer_count; i++)
		if (!parallel->writers[i].thread.is_running)
			error_destroy(thread_start(&parallel->writers[i].thread, "calltap-format",
						   help, &parallel->writers[i]));
	exchange_batches(parallel, BATCHES_EACH * (uint64_t)parallel->writer_count, out);
}

static void catch_up(struct format *format, struct buffer *out)
{
	struct parallel_format *parallel = container_of(format, struct parallel_format, format);

	exchange_batches(parallel, 0, out);
	parallel->unpaused_events = 0;
}

static void destroy(struct format *format)
{
	struct parallel_format *parallel = container_of(format, struct parallel_format, format);

	pthread_mutex_lock(&parallel->lock);
	parallel->is_ending = true;
	pthread_cond_broadcast(&parallel->changed);
	pthread_mutex_unlock(&parallel->lock);
	for (int i = 0; i < parallel->writer_count; i++) {
		thread_join(&parallel->writers[i].thread);
		parallel->writers[i].format->destroy(parallel->writers[i].format);
	}
	for (int i = 0; i < BATCH_COUNT; i++) {
		buffer_deinit(&parallel->batches[i].events);
		buffer_deinit(&parallel->batches[i].lines);
	}
	free(parallel);
}

struct format *
parallel_format_create(struct format *(*create)(const struct format_options *options),
		       const struct format_options *options)
{
	cpu_set_t cpus;
	/* The call fails only where there are more CPUs than the set holds. */
	int cpu_count = sched_getaffinity(0, sizeof(cpus), &cpus) ? CPU_SETSIZE : CPU_COUNT(&cpus);

	if (cpu_count == 1)
		return create(options);

	struct parallel_format *parallel = allocate(sizeof(*parallel));

	*parallel = (struct parallel_format){
		{ write_event, destroy, .pause = catch_up, catch_up },
		.writer_count = MIN(cpu_count, 1 + MOST_HELPERS),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
	};
	for (int i = 0; i < parallel->writer_count; i++)
		parallel->writers[i] = (struct line_writer){ parallel, create(options) };
	return &parallel->format;
}
