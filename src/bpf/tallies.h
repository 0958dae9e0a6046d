/* Counts calls for a summary, in place of sending them. src/live/harvest.c collects the counts. */
#pragma once

#include "bpf/call.h"
#include "wire/tally.h"

/* A key names one thread, so each tally has one writer, and needs neither locks nor atomics. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__uint(max_entries, 1);
	__type(key, struct tally_key);
	__type(value, struct thread_tally);
} tallies SEC(".maps");

/* How long the task has been switched out since its last call began, less the time if it is now. */
struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, __u64);
} off_cpu_times SEC(".maps");

static struct thread_tally blank_tally;

INLINE __u64 *off_cpu_time_of(struct task_struct *task, __u64 flags)
{
	return settings.times_cpu && task->bpf_storage
		       ? bpf_task_storage_get(&off_cpu_times, task, 0, flags)
		       : 0;
}

INLINE void start_cpu_clock(struct task_struct *task)
{
	__u64 *time = off_cpu_time_of(task, BPF_LOCAL_STORAGE_GET_F_CREATE);

	if (time)
		*time = 0;
}

INLINE void time_switch(struct task_struct *leaving, struct task_struct *arriving)
{
	__u64 *stopped = off_cpu_time_of(leaving, 0), *started = off_cpu_time_of(arriving, 0);

	if (stopped)
		*stopped -= bpf_ktime_get_ns();
	if (started)
		*started += bpf_ktime_get_ns();
}

/* Read it before the call's end time, so that it cannot exceed the call's duration. */
INLINE __u64 time_off_cpu(void)
{
	const __u64 *time = settings.times_cpu ? off_cpu_time_of(bpf_get_current_task_btf(), 0) : 0;

	return time ? *time : 0;
}

INLINE struct thread_tally *tally_for(const struct tally_key *key)
{
	struct thread_tally *tally = bpf_map_lookup_elem(&tallies, key);

	if (tally || bpf_map_update_elem(&tallies, key, &blank_tally, BPF_NOEXIST))
		return tally;
	__sync_fetch_and_add(&control.new_tallies, 1);
	return bpf_map_lookup_elem(&tallies, key);
}

/*
 * Returns false if the call must go as a record instead, to be counted in user space: if the map
 * is full, or the call is out of the ordinary.
 */
INLINE bool tally_call(struct capture *capture, __u64 off_cpu)
{
	const struct call_record *record = &capture->record;
	/* Not on the stack, which tasks may share if the frame is large. */
	struct tally_key *key = (struct tally_key *)capture->window;
	__u64 cgroup = settings.notes_cgroups ? ((const struct chunk *)capture->chunks)->key : 0;
	__u64 duration = record->end_time - record->head.time;

	if ((record->head.flags & ~CALL_AT_END) != CALL_FIRST || record->slot == UNKNOWN_SLOT ||
	    duration >> 32)
		return false;
	*key = (struct tally_key){
		record->head.tid,    record->head.abi,
		control.season,	     record->slot,
		bucket_of(duration), is_error(record->result) ? -record->result : 0
	};

	struct thread_tally *sums = tally_for(key);
	/* The thread may have moved, or have ended and left its id to another. */
	if (!sums ||
	    (sums->tally.calls && (sums->cgroup != cgroup || sums->pid != record->head.pid)))
		return false;

	struct tally call = tally_of(duration, off_cpu);
	tally_merge(&sums->tally, &call);
	sums->cgroup = cgroup;
	sums->pid = record->head.pid;
	sums->time = record->head.time;
	((__u64 *)sums->comm)[0] = ((const __u64 *)record->head.comm)[0];
	((__u64 *)sums->comm)[1] = ((const __u64 *)record->head.comm)[1];
	return true;
}
