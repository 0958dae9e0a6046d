/* ioctl on perf events, epoll, pidfds, seccomp's listeners and userfaultfds. */
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <linux/userfaultfd.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "expect.h"

static void perf_events(void)
{
	uint64_t period = 1000;

	TRACED(ioctl, -1, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP | 4);
	EXPECT("fd: -1, cmd: PERF_EVENT_IOC_ENABLE, arg: GROUP|0x4");
	TRACED(ioctl, -1, PERF_EVENT_IOC_PERIOD, at_page_end(&period, sizeof(period)));
	EXPECT("fd: -1, cmd: PERF_EVENT_IOC_PERIOD, arg: 1000");
	TRACED(ioctl, -1, PERF_EVENT_IOC_SET_FILTER, "fd == 3");
	EXPECT("fd: -1, cmd: PERF_EVENT_IOC_SET_FILTER, arg: \"fd == 3\"");
}

static void epoll_and_pidfds(void)
{
	struct {
		uint32_t microseconds;
		uint16_t budget, spare;
	} polling = { 50, 8 };
	uint64_t first_version[8] = { 1 };
	int self = (int)syscall(NR_pidfd_open, getpid(), 0);

	TRACED(ioctl, -1, _IOW(0x8a, 1, polling), &polling);
	EXPECT("fd: -1, cmd: EPIOCSPARAMS, arg: { busy_poll_usecs: 50, busy_poll_budget: 8 }");
	if (TRACED(ioctl, self, _IOWR(0xff, 11, first_version), first_version) < 0)
		EXPECT("fd: <*>, arg: { mask: PID }");
	else
		EXPECT("fd: <*>, arg: { mask: PID|CREDS<*>, pid: %d, tgid: %d, ppid: %d, <*>"
		       "fsgid: %d }",
		       getpid(), getpid(), getppid(), getegid());
}

static void listeners(void)
{
	struct seccomp_notif_resp response = { .id = 0x77, .error = -1 };
	void *nowhere = unmapped();

	TRACED(ioctl, -1, SECCOMP_IOCTL_NOTIF_SEND, &response);
	EXPECT("fd: -1, cmd: SECCOMP_IOCTL_NOTIF_SEND, arg: { id: 0x77, error: -1 }");
	TRACED(ioctl, -1, SECCOMP_IOCTL_NOTIF_ADDFD, nowhere);
	EXPECT("fd: -1, cmd: SECCOMP_IOCTL_NOTIF_ADDFD, arg: %p", nowhere);
}

static void userfaults(void)
{
	struct uffdio_api api = { UFFD_API, UFFD_FEATURE_SIGBUS };
	struct uffdio_register range = { { 0x1000, 0x2000 }, UFFDIO_REGISTER_MODE_MISSING, 9 };

	TRACED(ioctl, -1, UFFDIO_API, &api);
	EXPECT("fd: -1, cmd: UFFDIO_API, arg: { api: 0xaa, features: SIGBUS }");
	TRACED(ioctl, -1, UFFDIO_REGISTER, &range);
	EXPECT("fd: -1, cmd: UFFDIO_REGISTER, "
	       "arg: { range: { start: 0x1000, len: 0x2000 }, mode: MISSING }");
}

int main(void)
{
	perf_events();
	epoll_and_pidfds();
	listeners();
	userfaults();
	return 0;
}
