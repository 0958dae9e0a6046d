#include <linux/ioprio.h>
#include <linux/membarrier.h>
#include <sched.h>
#include <stdint.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "expect.h"

struct attributes {
	uint32_t size, policy;
	uint64_t flags;
	int32_t nice;
	uint32_t priority;
	uint64_t runtime, deadline, period;
	uint32_t least_use, most_use;
};

static void policies(void)
{
	struct sched_param priority = { 0 };
	struct timespec slice;

	TRACED(sched_setscheduler, 0, SCHED_BATCH | SCHED_RESET_ON_FORK, &priority);
	EXPECT("pid: 0, policy: RESET_ON_FORK|BATCH, param: { sched_priority: 0 }");
	TRACED(sched_getscheduler, getpid());
	EXPECT_RESULT("RESET_ON_FORK|BATCH", "pid: %s", own_pid_text());
	TRACED(sched_setscheduler, 0, 77, NULL);
	EXPECT("pid: 0, policy: 0x4d");
	TRACED(sched_getparam, 0, &priority);
	EXPECT("pid: 0, param: { sched_priority: 0 }");
	priority.sched_priority = -1;
	TRACED(sched_setparam, 0, &priority);
	EXPECT("pid: 0, param: { sched_priority: -1 }");
	TRACED(sched_get_priority_max, SCHED_FIFO);
	EXPECT("policy: FIFO");
	TRACED(sched_get_priority_min, 77);
	EXPECT("policy: 77");
	TRACED(sched_rr_get_interval, 0, &slice);
	EXPECT("pid: 0, interval: { tv_sec: %ld, tv_nsec: %ld }", slice.tv_sec, slice.tv_nsec);
	TRACED(sched_yield);
	EXPECT("%s", "");
}

static void attributes(void)
{
	struct attributes attr = { .policy = SCHED_BATCH, .flags = 1, .nice = 19, .most_use = 9 };

	TRACED(sched_setattr, 0, at_page_end(&attr, 48), 0);
	EXPECT("pid: 0, uattr: { sched_policy: BATCH, sched_flags: RESET_ON_FORK, "
	       "sched_nice: 19 }");
	attr.size = sizeof(attr);
	TRACED(sched_setattr, 0, &attr, 2);
	EXPECT("pid: 0, uattr: { size: 56, sched_policy: BATCH, sched_flags: RESET_ON_FORK, "
	       "sched_nice: 19, sched_util_max: 9 }, flags: 0x2");
	TRACED(sched_getattr, 0, &attr, 48, 0);
	EXPECT("pid: 0, uattr: { size: 48, sched_policy: BATCH, sched_flags: RESET_ON_FORK, "
	       "sched_nice: 19%s }, usize: 48",
	       attr.runtime ? text(", sched_runtime: %llu", (unsigned long long)attr.runtime) : "");
	TRACED(sched_getattr, 0, &attr, 3, 0);
	EXPECT("pid: 0, uattr: %p, usize: 3", (void *)&attr);
}

static void affinity(void)
{
	unsigned cpu = (unsigned)sched_getcpu(), node;
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	TRACED(sched_setaffinity, 0, sizeof(set), &set);
	EXPECT("pid: 0, len: 128, user_mask_ptr: [%u]", cpu);
	TRACED(sched_getaffinity, 0, sizeof(set), &set);
	EXPECT("pid: 0, len: 128, user_mask_ptr: [%u]", cpu);
	TRACED(sched_getaffinity, 0, 3, &set);
	EXPECT("pid: 0, len: 3, user_mask_ptr: %p", (void *)&set);
	TRACED(getcpu, &cpu, &node, NULL);
	EXPECT("cpup: %u, nodep: %u", cpu, node);
}

static void priorities(void)
{
	TRACED(setpriority, PRIO_PROCESS, getpid(), 19);
	EXPECT("which: PROCESS, who: %s, niceval: 19", own_pid_text());
	TRACED(getpriority, 9, 0);
	EXPECT("which: 9, who: 0");
	TRACED(ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_CLASS_BE << IOPRIO_CLASS_SHIFT | 6);
	EXPECT("which: PROCESS, who: 0, ioprio: { class: BE, level: 6 }");
	TRACED(ioprio_get, IOPRIO_WHO_PROCESS, 0);
	EXPECT("which: PROCESS, who: 0");
}

static void barriers(void)
{
	TRACED(membarrier, MEMBARRIER_CMD_QUERY, 0, 5);
	EXPECT_RESULT("<*>PRIVATE_EXPEDITED|<*>", "cmd: QUERY");
	TRACED(membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ, MEMBARRIER_CMD_FLAG_CPU, 0);
	EXPECT("cmd: PRIVATE_EXPEDITED_RSEQ, flags: CPU, cpu_id: 0");
}

static void restartable_sequences(void)
{
	int32_t area[8] = { 0, -1, [5] = 2 };

	TRACED(rseq, at_page_end(area, sizeof(area)), sizeof(area), 0x101, 0x53053053);
	EXPECT("rseq: { cpu_id_start: 0, cpu_id: UNINITIALIZED, node_id: 2 }, "
	       "rseq_len: 32, flags: UNREGISTER|0x100, sig: 0x53053053");
	TRACED(rseq_slice_yield);
	EXPECT("%s", "");
}

int main(void)
{
	affinity();
	barriers();
	restartable_sequences();
	policies();
	attributes();
	priorities();
	return 0;
}
