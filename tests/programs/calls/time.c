#include <signal.h>
#include <stdint.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/timex.h>
#include <time.h>
#include <unistd.h>

#include "expect.h"

#define HOURLY "{ it_interval: { tv_sec: 3600, tv_nsec: 0 }, it_value: { tv_sec: 60, tv_nsec: 5 } }"
#define DISARMED "{ it_interval: { tv_sec: 0, tv_nsec: 0 }, it_value: { tv_sec: 0, tv_nsec: 0 } }"

enum {
	NO_CLOCK = 99
};

static const struct itimerspec hourly = { { 3600, 0 }, { 60, 5 } };

static void reading(void)
{
	struct timespec now;
	struct timeval day;

	TRACED(clock_gettime, CLOCK_MONOTONIC, &now);
	EXPECT("which_clock: MONOTONIC, tp: { tv_sec: %ld, tv_nsec: %ld }", now.tv_sec,
	       now.tv_nsec);
	TRACED(clock_gettime, NO_CLOCK, &now);
	EXPECT("which_clock: 99, tp: %p", (void *)&now);
	TRACED(clock_getres, CLOCK_REALTIME, &now);
	EXPECT("which_clock: REALTIME, tp: { tv_sec: 0, tv_nsec: %ld }", now.tv_nsec);
	TRACED(gettimeofday, &day, NULL);
	EXPECT("tv: { tv_sec: %ld, tv_usec: %ld }", day.tv_sec, day.tv_usec);
#ifdef NR_time
	TRACED(time, &now.tv_sec);
	EXPECT("tloc: %ld", now.tv_sec);
#endif
#ifdef NR_clock_gettime64
	int64_t wide[2];

	TRACED(clock_gettime64, CLOCK_BOOTTIME, wide);
	EXPECT("which_clock: BOOTTIME, tp: { tv_sec: %lld, tv_nsec: %lld }", wide[0], wide[1]);
#endif
}

/* Each of these only reads, or is sure to be refused. */
static void setting(void)
{
	struct timespec time = { 1, 2 };
	struct timeval invalid = { -1, -1 };
	struct timezone zone = { .tz_minuteswest = -9999 };
	struct timex tuning = { 0 };

	TRACED(clock_settime, CLOCK_MONOTONIC, &time);
	EXPECT("which_clock: MONOTONIC, tp: { tv_sec: 1, tv_nsec: 2 }");
	TRACED(settimeofday, &invalid, &zone);
	EXPECT("tv: { tv_sec: -1, tv_usec: -1 }, tz: { tz_minuteswest: -9999 }");

	long state = TRACED(adjtimex, &tuning);
	EXPECT_RESULT(state == TIME_OK	    ? "OK"
		      : state == TIME_ERROR ? "ERROR"
					    : "<*>",
		      "txc_p: {<*> time: { tv_sec: %ld, tv_usec: %ld }, tick: %ld<*> }",
		      tuning.time.tv_sec, tuning.time.tv_usec, tuning.tick);

	tuning = (struct timex){ .modes = ADJ_STATUS | ADJ_TAI, .status = STA_PLL, .tai = 37 };
	TRACED(clock_adjtime, NO_CLOCK, &tuning);
	EXPECT("which_clock: 99, utx: { modes: STATUS|TAI, status: PLL, "
	       "time: { tv_sec: 0, tv_usec: 0 }, tai: 37 }");
}

static void sleeping(void)
{
	struct timespec moment = { 0, 1000 }, left;
	void *nowhere = unmapped();

	TRACED(nanosleep, at_page_end(&moment, sizeof(moment)), &left);
	EXPECT("rqtp: { tv_sec: 0, tv_nsec: 1000 }, rmtp: %p", (void *)&left);
	TRACED(nanosleep, nowhere, NULL);
	EXPECT("rqtp: %p", nowhere);
	TRACED(clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &moment, NULL);
	EXPECT("which_clock: MONOTONIC, flags: ABSTIME, rqtp: { tv_sec: 0, tv_nsec: 1000 }");
}

static void interval_timers(void)
{
	const char *off =
		"{ it_interval: { tv_sec: 0, tv_usec: 0 }, it_value: { tv_sec: 0, tv_usec: 0 } }";
	struct itimerval timer = { { 1, 2 }, { 300, 4 } }, old;

	TRACED(setitimer, ITIMER_VIRTUAL, &timer, &old);
	EXPECT("which: VIRTUAL, value: { it_interval: { tv_sec: 1, tv_usec: 2 }, "
	       "it_value: { tv_sec: 300, tv_usec: 4 } }, ovalue: %s",
	       off);
	TRACED(getitimer, ITIMER_REAL, &old);
	EXPECT("which: REAL, value: %s", off);
	TRACED(getitimer, 9, &old);
	EXPECT("which: 9, value: %p", (void *)&old);
#ifdef NR_alarm
	TRACED(alarm, 0);
	EXPECT("seconds: 0");
#endif
}

static void posix_timers(void)
{
	struct sigevent event = { .sigev_value.sival_ptr = (void *)0x10, .sigev_signo = SIGUSR1 };
	struct itimerspec old;
	int id;

	event.sigev_notify = SIGEV_THREAD_ID;
	event._sigev_un._tid = getpid();
	TRACED(timer_create, CLOCK_MONOTONIC, &event, &id);
	EXPECT("which_clock: MONOTONIC, timer_event_spec: { sigev_value: 0x10, sigev_signo: USR1, "
	       "sigev_notify: THREAD_ID, sigev_notify_thread_id: %s }, created_timer_id: %d",
	       own_pid_text(), id);
	TRACED(timer_gettime, id, &old);
	EXPECT("timer_id: %d, setting: " DISARMED, id);
	TRACED(timer_settime, id, 0, &hourly, &old);
	EXPECT("timer_id: %d, new_setting: " HOURLY ", old_setting: " DISARMED, id);
	TRACED(timer_getoverrun, id);
	EXPECT("timer_id: %d", id);
	TRACED(timer_delete, id);
	EXPECT("timer_id: %d", id);
	TRACED(timer_settime, -1, 3, NULL, &old);
	EXPECT("timer_id: -1, flags: ABSTIME|0x2, old_setting: %p", (void *)&old);
}

static void timer_fds(void)
{
	struct itimerspec old;
	int fd = (int)TRACED(timerfd_create, CLOCK_BOOTTIME, TFD_CLOEXEC);

	EXPECT("clockid: BOOTTIME, flags: CLOEXEC");
	TRACED(timerfd_gettime, fd, &old);
	EXPECT("ufd: %s, otmr: " DISARMED, fd_text(fd));
	TRACED(timerfd_settime, fd, TFD_TIMER_ABSTIME, &hourly, &old);
	EXPECT("ufd: %s, flags: ABSTIME, utmr: " HOURLY ", otmr: " DISARMED, fd_text(fd));
	TRACED(timerfd_create, NO_CLOCK, 4);
	EXPECT("clockid: 99, flags: 0x4");
}

int main(void)
{
	reading();
	setting();
	sleeping();
	interval_timers();
	posix_timers();
	timer_fds();
	return 0;
}
