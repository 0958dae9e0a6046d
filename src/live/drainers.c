#include "live/drainers.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/memory.h"
#include "live/cpus.h"

enum {
	/* Creating a ring zeroes it, so start-up pays for its size. */
	USUAL_RING = 2 << 20,
	USUAL_TOTAL = 64 << 20,
	SMALLEST_RING = 64 << 10,
	/* Each busy thread may get one more call in before it is stopped. */
	SMALLEST_HOLDING_RING = 256 << 10,
	LARGEST_USUAL_TOTAL = 256 << 20,
	LARGEST_BLOCK = 256 << 10,
	RETRY_MS = 2,
};

static size_t choose_ring_size(const struct live_config *config, size_t rings)
{
	uint64_t wanted = config->ring_size, largest = config->limits.name_bytes;
	size_t size = config->holds ? SMALLEST_HOLDING_RING : SMALLEST_RING;

	if (config->stacks.method == STACK_DWARF)
		largest = MAX(largest, config->stacks.most_bytes);
	if (!wanted) {
		wanted = MIN(USUAL_RING, USUAL_TOTAL / rings);
		/* Room for many of the largest calls, or where CPUs are many at least for a few. */
		wanted = MAX(wanted, MIN(64 * largest, LARGEST_USUAL_TOTAL / MAX(rings, 4)));
		wanted = MAX(wanted, 8 * largest);
	}
	while (size < wanted)
		size *= 2;
	return size;
}

/* Pinned and at real-time priority, the drainer preempts the very task that fills its ring. */
static void take_position(int cpu)
{
	cpu_set_t *set = CPU_ALLOC(MAX_CPUS);

	CPU_ZERO_S(CPU_ALLOC_SIZE(MAX_CPUS), set);
	CPU_SET_S(cpu, CPU_ALLOC_SIZE(MAX_CPUS), set);
	/* Outside calltap's cpuset this fails, and the ring is drained from elsewhere. */
	sched_setaffinity(0, CPU_ALLOC_SIZE(MAX_CPUS), set);
	CPU_FREE(set);
	raise_priority();
}

static struct error *set_up(struct drainer *drainer, int epoll)
{
	struct drainers *all = drainer->all;
	/* A ring is readable whenever it holds anything, but only a wake-up matters. */
	struct epoll_event wake_up = { EPOLLIN | EPOLLET, { .u32 = false } };
	struct epoll_event stop = { EPOLLIN, { .u32 = true } };

	TRY(ring_init(&drainer->ring, all->ring_size, all->block_size, &all->gauges[drainer->index],
		      all->spool));
	/* The update waits for an RCU grace period, which is why each thread does its own. */
	if (epoll_ctl(epoll, EPOLL_CTL_ADD, drainer->ring.fd, &wake_up) ||
	    epoll_ctl(epoll, EPOLL_CTL_ADD, all->stop, &stop) ||
	    bpf_map_update_elem(all->rings_fd, &drainer->index, &drainer->ring.fd, BPF_ANY))
		return failure("cannot set up the ring of CPU %d: %m; check `ulimit -n`",
			       drainer->cpu);
	return NULL;
}

static void *drain(void *argument)
{
	struct drainer *drainer = argument;
	AUTO_CLOSE int epoll = epoll_create1(EPOLL_CLOEXEC);
	struct epoll_event event = { 0 };

	take_position(drainer->cpu);
	drainer->error = set_up(drainer, epoll);
	sem_post(&drainer->all->ready);
	while (!drainer->error && !event.data.u32) {
		/* A full ring wakes nobody. */
		if (ring_drain(&drainer->ring))
			epoll_wait(epoll, &event, 1, -1);
		else
			event.data.u32 = latch_wait(drainer->all->stop, RETRY_MS);
	}
	return NULL;
}

static struct error *create_maps(struct drainers *drainers)
{
	AUTO_CLOSE int model =
		bpf_map_create(BPF_MAP_TYPE_RINGBUF, NULL, 0, 0, getpagesize(), NULL);
	LIBBPF_OPTS(bpf_map_create_opts, options, .inner_map_fd = model);
	LIBBPF_OPTS(bpf_map_create_opts, mappable, .map_flags = BPF_F_MMAPABLE);

	drainers->rings_fd = bpf_map_create(BPF_MAP_TYPE_ARRAY_OF_MAPS, "rings", sizeof(uint32_t),
					    sizeof(uint32_t), drainers->count, &options);
	drainers->gauges_fd = bpf_map_create(BPF_MAP_TYPE_ARRAY, "gauges", sizeof(uint32_t),
					     sizeof(struct gauge), drainers->count, &mappable);
	if (drainers->rings_fd >= 0 && drainers->gauges_fd >= 0)
		drainers->gauges = mmap(NULL, drainers->count * sizeof(struct gauge),
					PROT_READ | PROT_WRITE, MAP_SHARED, drainers->gauges_fd, 0);
	return drainers->gauges == MAP_FAILED
		       ? failure("cannot create the BPF maps of rings: %m (see: calltap doctor)")
		       : NULL;
}

struct error *drainers_start(struct drainers *drainers, const struct live_config *config)
{
	AUTO_BUFFER struct buffer online = { 0 };

	TRY(read_online_cpus(&online));

	uint32_t count = (uint32_t)BUFFER_COUNT(&online, uint32_t);
	size_t ring_size = choose_ring_size(config, count);
	size_t block_size = MIN(ring_size / WAKE_DIVISOR, LARGEST_BLOCK);

	*drainers = (struct drainers){
		.each = allocate(count * sizeof(struct drainer)),
		.count = count,
		.ring_size = ring_size,
		.block_size = block_size,
		.spool = spool_create(block_size, config->spool_size, config->holds),
		.rings_fd = -1,
		.gauges_fd = -1,
		.gauges = MAP_FAILED,
		.stop = -1,
	};
	sem_init(&drainers->ready, 0, 0);
	TRY(latch_create(&drainers->stop));
	TRY(create_maps(drainers));

	for (uint32_t index = 0; index < count; index++) {
		struct drainer *drainer = &drainers->each[index];
		uint32_t cpu = BUFFER_ELEMENTS(&online, uint32_t)[index];

		*drainer = (struct drainer){ .all = drainers, .index = index, .cpu = (int)cpu };
		TRY(thread_start(&drainer->thread, "calltap-drain", drain, drainer));
	}
	return NULL;
}

struct error *drainers_wait_until_ready(struct drainers *drainers)
{
	for (uint32_t index = 0; index < drainers->count; index++)
		TEMP_FAILURE_RETRY(sem_wait(&drainers->ready));
	for (uint32_t index = 0; index < drainers->count; index++) {
		const struct error *error = drainers->each[index].error;

		if (error)
			return failure("%s", error->message);
	}
	return NULL;
}

void drainers_deinit(struct drainers *drainers)
{
	if (!drainers->each)
		return;
	latch_set(drainers->stop);
	for (uint32_t index = 0; index < drainers->count; index++) {
		thread_join(&drainers->each[index].thread);
		ring_deinit(&drainers->each[index].ring);
		error_destroy(drainers->each[index].error);
	}
	spool_destroy(drainers->spool);
	if (drainers->gauges != MAP_FAILED)
		munmap(drainers->gauges, drainers->count * sizeof(struct gauge));
	close_indirect(&drainers->gauges_fd);
	close_indirect(&drainers->rings_fd);
	close_indirect(&drainers->stop);
	free(drainers->each);
}

size_t drainers_worst_fill(const struct drainers *drainers)
{
	size_t worst = 0;

	for (uint32_t index = 0; index < drainers->count; index++) {
		size_t fill = ring_fill(&drainers->each[index].ring);

		worst = MAX(worst, fill);
	}
	return worst;
}
