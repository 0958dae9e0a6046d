#include "filter/filter.h"

#include <fnmatch.h>

#include "base/hash.h"
#include "base/memory.h"

struct begun_call {
	struct call_key key;
	struct event event;
	UT_hash_handle hh;
	/* With a limit on events, a copy of its record, to end it with when that is reached. */
	uint64_t record[];
};

static void remember_begun(struct filter_stage *stage, const struct event *event)
{
	size_t size = stage->filter->max_events ? event->size : 0;
	struct begun_call *call = allocate(sizeof(*call) + size);

	call->key = call_key_of(event);
	call->event = *event;
	call->event.record = memcpy(call->record, event->record, size);
	HASH_ADD(hh, stage->begun, key, sizeof(call->key), call);
}

/* Returns whether the call was shown as begun. */
static bool forget_begun(struct filter_stage *stage, const struct event *event)
{
	struct call_key key = call_key_of(event);
	struct begun_call *call;

	HASH_FIND(hh, stage->begun, &key, sizeof(key), call);
	if (!call)
		return false;
	HASH_DEL(stage->begun, call);
	free(call);
	return true;
}

static void count_event(struct filter_stage *stage)
{
	if (++stage->shown_events != stage->filter->max_events)
		return;
	stage->sink.is_done = true;
	for (struct begun_call *call = stage->begun; call; call = call->hh.next) {
		struct record *record = (struct record *)call->record;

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
	if (!path_set_is_empty(&filter->paths) && !path_set_matches(&filter->paths, event))
		return false;
	if (filter->hidden_outcomes && filter->hidden_outcomes & outcome_of(event))
		return false;
	if (filter->only_failures && !(has_result(event) && is_error(call->result)))
		return false;
	return call->end_time - call->head.time >= filter->least_duration;
}

static bool is_switch(const struct event *event, const struct event_switch *candidate)
{
	const struct name *name = event->point ? &event->point->name : &event->syscall->name;

	return candidate->glob && !fnmatch(candidate->glob, name->text, 0);
}

/* Returns whether the event is shown. A call throws a switch when it begins. */
static bool throw_switches(struct filter_stage *stage, const struct event *event)
{
	const struct event_filter *filter = stage->filter;

	if (is_notice(event))
		return !stage->is_switched_off || event->record->kind == RECORD_LOST;

	bool is_on = is_switch(event, &filter->switch_on),
	     is_off = is_switch(event, &filter->switch_off);
	if (event->view == VIEW_CONTINUED)
		return !stage->is_switched_off && !is_on &&
		       !(is_off && filter->switch_off.is_extra);
	if (stage->is_switched_off ? is_on : is_off) {
		stage->is_switched_off = !stage->is_switched_off;
		return filter->shows_switches;
	}
	return !stage->is_switched_off && !(is_on && filter->switch_on.is_extra);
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

	bool is_resumed = event.view == VIEW_CONTINUED && forget_begun(stage, &event);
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
		remember_begun(stage, &event);
	sink_pass(sink, &event);
	if (event.view != VIEW_BEGUN || !stage->filter->counts_ended_calls)
		count_event(stage);
}

void filter_stage_init(struct filter_stage *stage, const struct event_filter *filter,
		       struct event_sink *next)
{
	*stage = (struct filter_stage){ { filter_event, next },
					filter,
					.is_switched_off = filter->switch_on.glob };
}

void filter_stage_deinit(struct filter_stage *stage)
{
	HASH_DESTROY(stage->begun, free);
}
