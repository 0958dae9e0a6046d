#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <time.h>
#include <unistd.h>

#include "expect.h"

static void open_event(struct perf_event_attr attr, const char *shown)
{
	TRACED(perf_event_open, at_page_end(&attr, attr.size ?: PERF_ATTR_SIZE_VER0), getpid(), -1,
	       -1, PERF_FLAG_FD_CLOEXEC);
	EXPECT("attr_uptr: { %s }, pid: %s, cpu: -1, group_fd: -1, flags: FD_CLOEXEC", shown,
	       own_pid_text());
}

static void hardware(void)
{
	struct perf_event_attr attr = { PERF_TYPE_HARDWARE, 128, PERF_COUNT_HW_INSTRUCTIONS,
					.sample_type = PERF_SAMPLE_IDENTIFIER };

	attr.disabled = attr.inherit = 1;
	open_event(attr, "type: 0 (PERF_TYPE_HARDWARE), size: 128, "
			 "config: 0x1 (PERF_COUNT_HW_INSTRUCTIONS), sample_type: IDENTIFIER, "
			 "disabled: 1, inherit: 1");
	open_event((struct perf_event_attr){ .config = 8ULL << 32 | PERF_COUNT_HW_CACHE_MISSES },
		   "type: 0 (PERF_TYPE_HARDWARE), config: { <*>event: 0x3 "
		   "(PERF_COUNT_HW_CACHE_MISSES)<*> }");
	open_event((struct perf_event_attr){ .type = PERF_TYPE_HW_CACHE, .config = 0x10102 },
#ifdef __s390x__
		   "type: 3 (PERF_TYPE_HW_CACHE), config: { outcome: MISS, op: WRITE, cache: LL }");
#else
		   "type: 3 (PERF_TYPE_HW_CACHE), config: { cache: LL, op: WRITE, outcome: MISS }");
#endif
}

static void sampling(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = PERF_ATTR_SIZE_VER3,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_freq = 99,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID,
		.read_format = PERF_FORMAT_ID,
		.disabled = 1,
		.freq = 1,
		.watermark = 1,
		.precise_ip = 2,
		.use_clockid = 1,
		.wakeup_watermark = 4096,
		.clockid = CLOCK_MONOTONIC,
		.aux_watermark = 5, /* past the size */
	};

	open_event(attr,
		   "type: 1 (PERF_TYPE_SOFTWARE), size: 96, "
		   "config: 0x1 (PERF_COUNT_SW_TASK_CLOCK), sample_freq: 99, "
		   "sample_type: IP|TID, read_format: ID, disabled: 1, freq: 1, watermark: 1, "
		   "precise_ip: 2, use_clockid: 1, wakeup_watermark: 4096, clockid: MONOTONIC");
}

static void other_types(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_BREAKPOINT, .size = PERF_ATTR_SIZE_VER1 };

	attr.bp_type = HW_BREAKPOINT_W;
	attr.bp_addr = 0x1000;
	attr.bp_len = 4;
	open_event(attr, "type: 5 (PERF_TYPE_BREAKPOINT), size: 72, bp_type: W, bp_addr: 0x1000, "
			 "bp_len: 4");
	open_event((struct perf_event_attr){ .type = 9999, .config = 0xab, .config1 = 0xcd },
		   "type: 9999, config: 0xab, config1: 0xcd");
}

int main(void)
{
	hardware();
	sampling();
	other_types();

	void *nowhere = unmapped();
	TRACED(perf_event_open, nowhere, 0, 0, -1, 0x100);
	EXPECT("attr_uptr: %p, pid: 0, cpu: 0, group_fd: -1, flags: 0x100", nowhere);
	return 0;
}
