#include "filter/filter.h"

#include <fnmatch.h>

#include "base/hash.h"
#include "base/memory.h"

enum beginning {
	BEGUN_UNSEEN,
	BEGUN_SHOWN,
	/* It threw a switch, so its end is left out too. */
	BEGUN_HIDDEN
};

struct begun_call {
	enum beginning beginning;
	struct call_key key;
	struct event event;
	UT_hash_handle hh;
	/* With a limit on events, a copy of its record, to end it with when that is reached. */
	uint64_t record[];
};

static void remember_begun(struct filter_stage *stage, const struct event *event,
			   enum beginning beginning)
{
	size_t size = stage->filter->max_events ? event->size : 0;
	struct begun_call *call = allocate(sizeof(*call) + size);

	call->beginning = beginning;
	call->key = call_key_of(event);
	call->event = *event;
	call->event.record = memcpy(call->record, event->record, size);
	HASH_ADD(hh, stage->begun, key, sizeof(call->key), call);
}

static enum beginning forget_begun(struct filter_stage *stage, const struct event *event)
{
	struct call_key key = call_key_of(event);
	struct begun_call *call;

	HASH_FIND(hh, stage->begun, &key, sizeof(key), call);
	if (!call)
		return BEGUN_UNSEEN;

	enum beginning beginning = call->beginning;
	HASH_DEL(stage->begun, call);
	free(call);
	return beginning;
}

static void count_event(struct filter_stage *stage)
{
	if (++stage->shown_events != stage->filter->max_events)
		return;
	stage->sink.is_done = true;
	for (struct begun_call *call = stage->begun; call; call = call->hh.next) {
		struct record *record = (struct record *)call->record;

		if (call->beginning == BEGUN_HIDDEN)
			continue;
		if (!(record->flags & CALL_RETURNED))
			record->flags |= CALL_UNFINISHED;
		call->event.view = VIEW_CONTINUED;
		sink_pass(&stage->sink, &call->event);
	}
}

static enum outcome outcome_of(const struct event *event)
{
	if (has_result(event))
		return is_error(call_of(event->record)->result) ? OUTCOME_FAILED
								: OUTCOME_SUCCESSFUL;
	if (event->view == VIEW_BEGUN)
		return OUTCOME_ANY;
	if (event->record->flags & CALL_UNFINISHED)
		return OUTCOME_DETACHED;
	return event->record->flags & CALL_RESULT_LOST ? OUTCOME_UNAVAILABLE : OUTCOME_UNFINISHED;
}

/* A begun call that fails this is judged again when it ends. */
static bool passes(const struct event_filter *filter, const struct event *event)
{
	const struct call_record *call = call_of(event->record);

	if (filter->condition && !condition_matches(filter->condition, event, &filter->limits))
		return false;
	if (!event->syscall)
		return true;
	if (call->head.flags & CALL_HIDDEN || (filter->undecided && event->view == VIEW_BEGUN &&
					       is_event_selected(filter->undecided, event)))
		return false;
	if (filter->hides_begun_calls && event->view == VIEW_BEGUN)
		return false;
	if (!path_set_is_empty(&filter->paths) && !path_set_matches(&filter->paths, event))
		return false;
	if (filter->hidden_outcomes && filter->hidden_outcomes & outcome_of(event))
		return false;
	if (filter->only_failures && !(has_result(event) && is_error(call->result)))
		return false;
	return call->end_time - call->head.time >= filter->least_duration;
}

static bool is_switch(const struct event *event, const char *glob)
{
	const struct name *name = event->point ? &event->point->name : &event->syscall->name;

	return glob && !fnmatch(glob, name->text, 0);
}

static bool is_only_a_switch(const struct event_filter *filter, const struct event *event)
{
	uint32_t slot = call_of(event->record)->slot;

	if (!is_switch(event, filter->switch_on) && !is_switch(event, filter->switch_off))
		return false;
	return event->point ? slot >= filter->named_point_count || !filter->is_named_point[slot]
			    : !is_event_selected(&filter->named_calls, event);
}

/* Returns whether the event is shown. A call throws a switch when it begins. */
static bool throw_switches(struct filter_stage *stage, const struct event *event)
{
	const struct event_filter *filter = stage->filter;

	if (is_notice(event))
		return !stage->is_switched_off || event->record->kind == RECORD_LOST;
	if (event->view == VIEW_CONTINUED ||
	    !is_switch(event, stage->is_switched_off ? filter->switch_on : filter->switch_off))
		return !stage->is_switched_off && !is_only_a_switch(filter, event);
	stage->is_switched_off = !stage->is_switched_off;
	if (event->view == VIEW_BEGUN && !filter->shows_switches)
		remember_begun(stage, event, BEGUN_HIDDEN);
	return filter->shows_switches;
}

static void filter_event(struct event_sink *sink, const struct event *given)
{
	struct filter_stage *stage = container_of(sink, struct filter_stage, sink);
	struct event event = *given;

	if (!stage->origin && event.record->kind != RECORD_LOST)
		stage->origin = event.record->time;
	event.origin = stage->origin;
	/* What a user's program has counted is shown whatever else is. */
	if (is_variable(&event))
		sink_pass(sink, &event);
	if (is_variable(&event) || sink->is_done)
		return;

	enum beginning beginning =
		event.view == VIEW_CONTINUED ? forget_begun(stage, &event) : BEGUN_UNSEEN;
	bool is_resumed = beginning == BEGUN_SHOWN;
	if (beginning == BEGUN_HIDDEN)
		return;
	if (!is_resumed && has_switches(stage->filter) && !throw_switches(stage, &event))
		return;
	if (is_notice(&event) || is_resumed) {
		sink_pass(sink, &event);
		if (event.syscall && stage->filter->counts_ended_calls)
			count_event(stage);
		return;
	}
	if (event.view == VIEW_CONTINUED)
		event.view = VIEW_WHOLE;
	if (!passes(stage->filter, &event))
		return;
	if (event.view == VIEW_BEGUN)
		remember_begun(stage, &event, BEGUN_SHOWN);
	sink_pass(sink, &event);
	if (event.view != VIEW_BEGUN || !stage->filter->counts_ended_calls)
		count_event(stage);
}

void filter_stage_init(struct filter_stage *stage, const struct event_filter *filter,
		       struct event_sink *next)
{
	*stage = (struct filter_stage){ { filter_event, next },
					filter,
					.is_switched_off = filter->switch_on };
}

void filter_stage_deinit(struct filter_stage *stage)
{
	HASH_DESTROY(stage->begun, free);
}
