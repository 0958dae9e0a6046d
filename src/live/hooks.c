#include "live/hooks.h"

#include <bpf/bpf.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "live/skeleton.h"
#include "tracepoint/tracefs.h"

int hooks_program(const struct hooks *hooks, const char *name)
{
	for (int i = 0; i < HANDLER_COUNT; i++)
		if (!strcmp(handlers[i].program, name))
			return hooks->each[i].program;
	return 0;
}

static struct error *locate_tracer(struct hooks *hooks)
{
	LIBBPF_OPTS(bpf_test_run_opts, options);
	uint64_t before = monotonic_ns();

	if (bpf_prog_test_run_opts(hooks_program(hooks, "find_tracer"), &options))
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

struct error *hooks_attach_classic(struct hooks *hooks, const char *tracepoint, int program)
{
	struct site site = { .point.name.text = tracepoint, .kind = SITE_TRACEPOINT };

	TRY(find_tracepoint(tracepoint, &site.offset));
	return points_attach(&hooks->point_links, &(struct point_hook){ &site, program }, 1, false);
}

static struct error *attach_to_target(struct hooks *hooks, struct hook *hook)
{
	struct site site = { .point.name.text = hook->target,
			     .kind = SITE_KERNEL,
			     .target = hook->target };
	const char *tracepoint =
		*hook->target ? hook->target : hooks->support.submission_tracepoint;

	if (hook->type == CLASSIC_TRACEPOINT)
		return hooks_attach_classic(hooks, hook->target, hook->program);
	if (hook->type == KERNEL_PROBE)
		return points_attach(&hooks->point_links,
				     &(struct point_hook){ &site, hook->program }, 1, false);

	int link = bpf_raw_tracepoint_open(hook->type == RAW_TRACEPOINT ? tracepoint : NULL,
					   hook->program);
	if (link < 0)
		return failure("cannot attach to %s: %m (see: calltap doctor)", tracepoint);
	hook->link = link;
	return NULL;
}

static struct error *attach(struct hooks *hooks, const struct handler *handler, struct hook *hook)
{
	struct error *error = attach_to_target(hooks, hook);

	if (!error || !handler->detail)
		return error;
	say("%s; tracing goes on without %s", error->message, handler->detail);
	error_destroy(error);
	return NULL;
}

static struct error *attach_points(struct hooks *hooks)
{
	struct point_hook *points = BUFFER_ELEMENTS(&hooks->point_hooks, struct point_hook);
	size_t count = 0;

	for (size_t index = 0; index < BUFFER_COUNT(&hooks->point_hooks, struct point_hook);
	     index++) {
		struct point_hook point = points[index];

		for (int i = 0; i < HANDLER_COUNT && point.program < 0; i++)
			if (hooks->each[i].is_wanted &&
			    handlers[i].site_kinds >> point.site->kind & 1)
				point.program = hooks->each[i].program;
		if (point.program >= 0)
			points[count++] = point;
	}
	return count ? points_attach(&hooks->point_links, points, count,
				     hooks->support.has_uprobe_multi)
		     : NULL;
}

struct error *hooks_attach(struct hooks *hooks, const struct targets *targets)
{
	TRY(locate_tracer(hooks));
	TRY(hooks_list(hooks, &targets->pids, LISTED_PROCESS));
	TRY(hooks_list(hooks, &targets->tids, LISTED_THREAD));
	TRY(hooks_list(hooks, &targets->excluded_pids, LISTED_EXCLUDED));
	for (int i = 0; i < HANDLER_COUNT; i++)
		if (hooks->each[i].is_wanted && handlers[i].role != ROLE_CALLED &&
		    handlers[i].role != ROLE_POINT)
			TRY(attach(hooks, &handlers[i], &hooks->each[i]));
	return attach_points(hooks);
}

struct error *hooks_visit_tasks(struct hooks *hooks)
{
	int program = hooks_program(hooks, "each_task");

	if (!program)
		return NULL;

	AUTO_CLOSE int link = bpf_link_create(program, 0, BPF_TRACE_ITER, NULL);
	AUTO_CLOSE int iterator = link < 0 ? -1 : bpf_iter_create(link);
	ssize_t size;
	char unused;

	/* The program writes nothing, so one read visits up to a million tasks. */
	do
		size = read(iterator, &unused, 1);
	while (size < 0 && errno == EAGAIN);
	return size < 0 ? failure("cannot go through the running tasks: %m (see: calltap doctor)")
			: NULL;
}

uint64_t count_new_skips(int program, uint64_t *counted)
{
	struct bpf_prog_info info = { 0 };
	uint64_t before = *counted;

	if (!bpf_obj_get_info_by_fd(program, &info, &(uint32_t){ sizeof(info) }))
		*counted = info.recursion_misses;
	return *counted - before;
}

struct losses hooks_count_skips(struct hooks *hooks)
{
	struct losses losses = { points_count_misses(&hooks->point_links) };

	for (int i = 0; i < HANDLER_COUNT; i++) {
		struct hook *hook = &hooks->each[i];

		if (hook->is_wanted && handlers[i].role != ROLE_SUPPORT)
			*(handlers[i].role == ROLE_NOTICE ? &losses.notices : &losses.events) +=
				count_new_skips(hook->program, &hook->counted_skips);
	}
	return losses;
}

int hooks_hold_requests(const struct hooks *hooks)
{
	return bpf_map__fd(hooks->object->maps.hold_requests);
}

void hooks_detach(struct hooks *hooks)
{
	for (int i = HANDLER_COUNT; i-- > 0;) {
		if (hooks->each[i].link)
			close(hooks->each[i].link);
		hooks->each[i].link = 0;
	}
	points_detach(&hooks->point_links);
}

void hooks_deinit(struct hooks *hooks)
{
	hooks_detach(hooks);
	buffer_deinit(&hooks->point_hooks);
	for (int i = 0; i < HANDLER_COUNT; i++)
		hook_unload(&hooks->each[i]);
	capture_bpf__destroy(hooks->object);
	routines_deinit(&hooks->routines);
}
