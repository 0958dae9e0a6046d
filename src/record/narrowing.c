#include "record/narrowing.h"

#include "base/memory.h"

enum {
	/* The kernel's PID_MAX_LIMIT. */
	PID_LIMIT = 4 << 20
};

static bool is_followed(const struct narrowing *stage, uint32_t pid)
{
	return stage->is_followed && pid < PID_LIMIT && stage->is_followed[pid];
}

static void follow_child(struct narrowing *stage, const struct event *event)
{
	uint64_t child = (uint64_t)call_of(event->record)->result;
	const char *name = event->syscall->name.text;

	/* A begun call may have its result already. A new thread's id is no pid, and does no harm.
	 */
	if (event->record->flags & CALL_RETURNED && child && child < PID_LIMIT &&
	    (!strncmp(name, "clone", strlen("clone")) || strstr(name, "fork")))
		stage->is_followed[child] =
			is_followed(stage, event->record->pid) ||
			ids_contain(&stage->config->targets.pids, (uint32_t)child);
}

static bool wants_task(const struct narrowing *stage, const struct record *record)
{
	const struct targets *targets = &stage->config->targets;

	if (ids_contain(&targets->excluded_pids, record->pid) ||
	    ids_contain(&targets->excluded_pids, record->tid))
		return false;
	if (targets->cpus.size && !ids_contain(&targets->cpus, record->cpu))
		return false;
	return !targets_are_listed(targets) || is_followed(stage, record->pid) ||
	       ids_contain(&targets->tids, record->tid);
}

static bool wants(struct narrowing *stage, const struct event *event)
{
	/* There is no telling whose events were lost. */
	if (event->record->kind == RECORD_LOST)
		return true;
	if (!wants_task(stage, event->record))
		return false;
	stage->has_met_target = true;
	if (event->record->time < stage->earliest_time)
		return false;
	if (event->point)
		return stage->wants_point[call_of(event->record)->slot];
	return !event->syscall || is_event_selected(&stage->config->selection, event);
}

static void count_losses(struct narrowing *stage, const struct event *event)
{
	if (event->record->kind == RECORD_LOST) {
		stage->losses.events += ((const struct lost_record *)event->record)->losses.events;
		stage->losses.notices +=
			((const struct lost_record *)event->record)->losses.notices;
	} else if (event->syscall && event->view != VIEW_BEGUN) {
		stage->lost_results += !!(event->record->flags & CALL_RESULT_LOST);
	}
}

static void narrow_event(struct event_sink *sink, const struct event *event)
{
	struct narrowing *stage = container_of(sink, struct narrowing, sink);

	count_losses(stage, event);
	if (stage->is_followed && stage->config->targets.inherits && event->syscall)
		follow_child(stage, event);
	/* What a program's maps held at the end is no task's. */
	if (is_variable(event) ? stage->wants_point[call_of(event->record)->slot]
			       : wants(stage, event))
		sink_pass(sink, event);
}

void narrowing_init(struct narrowing *stage, const struct live_config *config,
		    const bool *wants_point, uint64_t start_time, struct event_sink *next)
{
	const struct buffer *pids = &config->targets.pids;

	*stage = (struct narrowing){ { narrow_event, next }, config, wants_point };
	if (config->delay_ns)
		stage->earliest_time = start_time + config->delay_ns;
	if (pids->size)
		stage->is_followed = allocate(PID_LIMIT);
	for (size_t i = 0; i < BUFFER_COUNT(pids, uint32_t); i++)
		if (BUFFER_ELEMENTS(pids, uint32_t)[i] < PID_LIMIT)
			stage->is_followed[BUFFER_ELEMENTS(pids, uint32_t)[i]] = true;
}

void narrowing_deinit(struct narrowing *stage)
{
	free(stage->is_followed);
}
