#include <stdint.h>
#include <sys/resource.h>
#include <sys/times.h>

#include "expect.h"

static void limits(void)
{
	unsigned long limit[2] = { 0, 4096 };
	uint64_t wide[2] = { 1, UINT64_MAX }, old[2];

	TRACED(setrlimit, RLIMIT_CORE, limit);
	EXPECT("resource: CORE, rlim: { rlim_cur: 0, rlim_max: 4096 }");
	TRACED(getrlimit, RLIMIT_CORE, limit);
	EXPECT("resource: CORE, rlim: { rlim_cur: %lu, rlim_max: %lu }", limit[0], limit[1]);
	TRACED(prlimit64, 0, RLIMIT_CORE, NULL, old);
	EXPECT("pid: 0, resource: CORE, old_rlim: { rlim_cur: %lu, rlim_max: %lu }", limit[0],
	       limit[1]);

	limit[1] = ~0UL;
	TRACED(setrlimit, 99, at_page_end(limit, sizeof(limit)));
	EXPECT("resource: 99, rlim: { rlim_cur: 0, rlim_max: INFINITY }");
	TRACED(prlimit64, 0, 99, wide, old);
	EXPECT("pid: 0, resource: 99, new_rlim: { rlim_cur: 1, rlim_max: INFINITY }, old_rlim: %p",
	       (void *)old);
}

static void usage(void)
{
	struct rusage used;
	struct tms ticks;

	TRACED(getrusage, RUSAGE_SELF, &used);
	EXPECT("who: SELF, ru: { ru_utime: { tv_sec: %ld, tv_usec: %ld }, "
	       "ru_stime: { tv_sec: %ld, tv_usec: %ld }, ru_maxrss: %ld, ru_minflt: %ld<*> }",
	       used.ru_utime.tv_sec, used.ru_utime.tv_usec, used.ru_stime.tv_sec,
	       used.ru_stime.tv_usec, used.ru_maxrss, used.ru_minflt);
	TRACED(getrusage, RUSAGE_CHILDREN, &used);
	EXPECT("who: CHILDREN, ru: { ru_utime: { tv_sec: 0, tv_usec: 0 }, "
	       "ru_stime: { tv_sec: 0, tv_usec: 0 } }");
	TRACED(getrusage, 7, &used);
	EXPECT("who: 7, ru: %p", (void *)&used);

	long now = TRACED(times, &ticks);
	EXPECT_RESULT(text("%lu", now), "tbuf: { tms_utime: %ld, tms_stime: %ld }", ticks.tms_utime,
		      ticks.tms_stime);
}

int main(void)
{
	limits();
	usage();
	return 0;
}
