/* Sends records to this CPU's ring, and slows a task down before the ring can fill. */
#pragma once

#include "bpf/state.h"

struct ring {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 64 << 10);
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__type(key, __u32);
	__array(values, struct ring);
} rings SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__type(key, __u32);
	__type(value, struct gauge);
} gauges SEC(".maps");

/* The ids of the threads that ask to be held. */
struct ring hold_requests SEC(".maps");

enum {
	LEAST_BRAKE_NS = 32 * 1000,
	HOLDING_BRAKE_NS = 250 * 1000,
	/* More than a time slice would only keep the drainer waiting. */
	MOST_BRAKE_NS = 8 * 1000 * 1000,
};

INLINE __u32 ring_index(__u32 cpu)
{
	return tables.ring_of_cpu[cpu % MAX_CPUS];
}

/* Returns the ring's gauge if the record was sent, and otherwise NULL. */
INLINE struct gauge *ring_send(struct record *record, __u64 size)
{
	__u32 cpu = bpf_get_smp_processor_id(), index = ring_index(cpu);
	struct gauge *gauge = bpf_map_lookup_elem(&gauges, &index);
	void *ring = bpf_map_lookup_elem(&rings, &index);
	__u64 wake = BPF_RB_NO_WAKEUP;

	if (!gauge || !ring)
		return 0;

	gauge->unmeasured_bytes += size;
	if (gauge->unmeasured_bytes >= settings.wake_mark / 4) {
		gauge->fill = bpf_ringbuf_query(ring, BPF_RB_AVAIL_DATA);
		/* Past the mark every record wakes the drainer: one wake-up alone can be missed. */
		if (gauge->fill >= settings.wake_mark) {
			gauge->unmeasured_bytes = settings.wake_mark;
			wake = BPF_RB_FORCE_WAKEUP;
		} else {
			gauge->unmeasured_bytes = 0;
		}
	}
	record->cpu = cpu;
	return bpf_ringbuf_output(ring, record, size, wake) ? 0 : gauge;
}

VERIFIED_ONCE int count_loss(bool is_notice)
{
	__u32 index = ring_index(bpf_get_smp_processor_id());
	struct gauge *gauge = bpf_map_lookup_elem(&gauges, &index);

	if (gauge)
		__sync_fetch_and_add(is_notice ? &gauge->losses.notices : &gauge->losses.events, 1);
	return 0;
}

INLINE void send_notice(struct record *record, __u64 size)
{
	if (!ring_send(record, size))
		count_loss(true);
}

INLINE bool needs_brake(__u64 fill)
{
	return settings.holds && (fill >= settings.ring_size / BRAKE_DIVISOR || control.is_holding);
}

INLINE __u64 ring_fill(void)
{
	__u32 index = ring_index(bpf_get_smp_processor_id());
	void *ring = bpf_map_lookup_elem(&rings, &index);

	return ring ? bpf_ringbuf_query(ring, BPF_RB_AVAIL_DATA) : 0;
}

INLINE void ask_to_be_held(__u32 tid)
{
	bpf_ringbuf_output(&hold_requests, &tid, sizeof(tid), BPF_RB_FORCE_WAKEUP);
}

LOOP_BODY(has_braked_enough, const __u64 *deadline)
{
	return bpf_ktime_get_ns() >= *deadline || !needs_brake(ring_fill());
}

/*
 * Spins at the end of a call, for longer the fuller the ring is. The task burns its time slice
 * instead of filling the ring, so even a drainer with no priority gets its turn. From half full on,
 * each task makes one call a slice. No task and no parent can tell. A wait with no end in sight is
 * left to user space.
 */
VERIFIED_ONCE int brake(__u32 tid, __u32 sent_bytes)
{
	enum {
		STEPS = 32,
		FIRST_STEP = STEPS / BRAKE_DIVISOR,
		HOLD_STEP = STEPS / HOLD_DIVISOR
	};
	__u64 step = ring_fill() * STEPS / settings.ring_size;
	__u64 delay =
		step < FIRST_STEP ? HOLDING_BRAKE_NS : (__u64)LEAST_BRAKE_NS << (step - FIRST_STEP);

	if (control.is_holding || step >= HOLD_STEP)
		ask_to_be_held(tid);
	delay = operate(OP_MIN, delay * (1 + sent_bytes / 256), MOST_BRAKE_NS);

	__u64 deadline = bpf_ktime_get_ns() + delay;
	REPEAT_UNTIL(has_braked_enough, &deadline);
	return 0;
}
