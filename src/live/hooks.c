#include "live/hooks.h"

#include <bpf/bpf.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "live/skeleton.h"

static struct error *locate_tracer(struct hooks *hooks)
{
	LIBBPF_OPTS(bpf_test_run_opts, options);
	uint64_t before = monotonic_ns();

	if (bpf_prog_test_run_opts(bpf_program__fd(hooks->object->progs.find_tracer), &options))
		return failure("cannot run a BPF program: %m (see: calltap doctor)");

	/* An error on this side only makes events wait a little longer. */
	uint64_t time = hooks->control->tracer.time, after = monotonic_ns();
	hooks->clock_offset = time >= before && time <= after ? 0 : (int64_t)(time - after);
	return NULL;
}

uint64_t hooks_now(const struct hooks *hooks)
{
	return monotonic_ns() + (uint64_t)hooks->clock_offset;
}

struct error *hooks_list(const struct hooks *hooks, const struct buffer *ids, enum listing listing)
{
	int map = bpf_map__fd(hooks->object->maps.listed);

	for (size_t i = 0; i < BUFFER_COUNT(ids, uint32_t); i++) {
		const uint32_t *id = &BUFFER_ELEMENTS(ids, uint32_t)[i];
		uint32_t listings = 0;

		bpf_map_lookup_elem(map, id, &listings);
		listings |= listing;
		if (bpf_map_update_elem(map, id, &listings, BPF_ANY))
			return failure("cannot hand %u to the kernel: %m; name fewer tasks", *id);
	}
	return NULL;
}

/* A classic tracepoint's program runs on every CPU, whichever one the event is opened on. */
static struct error *open_classic_event(const char *tracepoint, int cpu, int *fd)
{
	struct perf_event_attr attributes = { PERF_TYPE_TRACEPOINT, .size = sizeof(attributes) };
	uint64_t id;

	TRY(find_tracepoint(tracepoint, &id));
	attributes.config = id;
	*fd = (int)syscall(SYS_perf_event_open, &attributes, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	return *fd < 0 ? failure("cannot open the tracepoint %s: %m (see: calltap doctor)",
				 tracepoint)
		       : NULL;
}

static struct error *attach(const struct hooks *hooks, const struct handler *handler,
			    struct hook *hook)
{
	int event;

	if (handler->tracepoint) {
		TRY(open_classic_event(handler->tracepoint, sched_getcpu(), &event));
		hook->link = bpf_program__attach_perf_event(hook->program, event);
	} else if (hook->program == hooks->object->progs.on_submission) {
		hook->link = bpf_program__attach_raw_tracepoint(
			hook->program, hooks->support.submission_tracepoint);
	} else {
		hook->link = bpf_program__attach(hook->program);
	}
	if (hook->link)
		return NULL;
	if (!handler->detail)
		return failure("cannot attach %s: %m (see: calltap doctor)", handler->program);
	say("cannot attach %s: %m; tracing goes on without %s", handler->program, handler->detail);
	return NULL;
}

struct error *hooks_attach(struct hooks *hooks, const struct targets *targets)
{
	TRY(locate_tracer(hooks));
	TRY(hooks_list(hooks, &targets->pids, LISTED_PROCESS));
	TRY(hooks_list(hooks, &targets->tids, LISTED_THREAD));
	TRY(hooks_list(hooks, &targets->excluded_pids, LISTED_EXCLUDED));
	for (int i = 0; i < HANDLER_COUNT; i++)
		if (hooks->each[i].is_wanted && handlers[i].role != ROLE_CALLED)
			TRY(attach(hooks, &handlers[i], &hooks->each[i]));
	return NULL;
}

struct error *hooks_visit_tasks(struct hooks *hooks)
{
	if (!bpf_program__autoload(hooks->object->progs.each_task))
		return NULL;

	struct bpf_link *link = bpf_program__attach_iter(hooks->object->progs.each_task, NULL);
	AUTO_CLOSE int iterator = link ? bpf_iter_create(bpf_link__fd(link)) : -1;
	struct error *error = NULL;
	ssize_t size;
	char unused;

	/* The program writes nothing, so one read visits up to a million tasks. */
	do
		size = read(iterator, &unused, 1);
	while (size < 0 && errno == EAGAIN);
	if (size < 0)
		error = failure("cannot go through the running tasks: %m (see: calltap doctor)");
	bpf_link__destroy(link);
	return error;
}

struct losses hooks_count_skips(struct hooks *hooks)
{
	struct losses losses = { 0 };

	for (int i = 0; i < HANDLER_COUNT; i++) {
		struct hook *hook = &hooks->each[i];
		struct bpf_prog_info info = { 0 };
		uint32_t size = sizeof(info);

		if (!hook->link || handlers[i].role == ROLE_SUPPORT ||
		    bpf_obj_get_info_by_fd(bpf_program__fd(hook->program), &info, &size))
			continue;
		*(handlers[i].role == ROLE_NOTICE ? &losses.notices : &losses.events) +=
			info.recursion_misses - hook->counted_skips;
		hook->counted_skips = info.recursion_misses;
	}
	return losses;
}

int hooks_hold_requests(const struct hooks *hooks)
{
	return bpf_map__fd(hooks->object->maps.hold_requests);
}

static void *destroy_link(void *link)
{
	bpf_link__destroy(link);
	return NULL;
}

void hooks_detach(struct hooks *hooks)
{
	pthread_t waiters[HANDLER_COUNT];
	int waiting = 0;

	/* Closing a perf event waits for RCU, and such waits can overlap. */
	for (int i = HANDLER_COUNT; i-- > 0;) {
		struct bpf_link *link = hooks->each[i].link;

		hooks->each[i].link = NULL;
		if (link && handlers[i].tracepoint &&
		    !pthread_create(&waiters[waiting], NULL, destroy_link, link))
			waiting++;
		else
			bpf_link__destroy(link);
	}
	while (waiting)
		pthread_join(waiters[--waiting], NULL);
}

void hooks_deinit(struct hooks *hooks)
{
	hooks_detach(hooks);
	capture_bpf__destroy(hooks->object);
}
