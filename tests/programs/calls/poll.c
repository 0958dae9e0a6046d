#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <unistd.h>

#include "expect.h"

#define ZERO_TIME "{ tv_sec: 0, tv_nsec: 0 }"

/* The pipe is empty, so only the writer is ready. */
static int reader, writer;
static sigset_t mask;

static void polling(void)
{
	struct pollfd fds[] = { { reader, POLLIN, -1 }, { writer, POLLOUT | POLLRDHUP, -1 } };
	struct timespec zero = { 0, 0 };
	void *nowhere = unmapped();

#ifdef NR_poll
	TRACED(poll, fds, 2, -1);
	EXPECT("ufds: [{ fd: %s, events: IN }, { fd: %s, events: OUT|RDHUP, revents: OUT }], "
	       "nfds: 2, timeout_msecs: -1",
	       fd_text(reader), fd_text(writer));
	TRACED(poll, at_page_end(&fds[1], sizeof(fds[1])), 2, 0);
	EXPECT("ufds: [{ fd: %s, events: OUT|RDHUP }, ...], nfds: 2, timeout_msecs: 0",
	       fd_text(writer));
	TRACED(poll, NULL, 0, 0);
	EXPECT("timeout_msecs: 0");
#endif
	TRACED(ppoll, fds, 1, &zero, &mask, 8);
	EXPECT("ufds: [{ fd: %s, events: IN }], nfds: 1, tsp: " ZERO_TIME " => " ZERO_TIME
	       ", sigmask: [USR1], sigsetsize: 8",
	       fd_text(reader));
	TRACED(ppoll, nowhere, 1, nowhere, &mask, 7);
	EXPECT("ufds: %p, nfds: 1, tsp: %p, sigmask: %p, sigsetsize: 7", nowhere, nowhere,
	       (void *)&mask);
}

static fd_set both_ends(void)
{
	fd_set set;

	FD_ZERO(&set);
	FD_SET(reader, &set);
	FD_SET(writer, &set);
	/* Beyond the count, so the kernel ignores it. */
	FD_SET(writer + 1, &set);
	return set;
}

static void selecting(void)
{
#if defined(NR_select) && !defined(NR__newselect)
	fd_set readable = both_ends(), writable = both_ends();
	struct timeval bad = { -1, 0 };

	TRACED(select, writer + 1, &readable, &writable, NULL, NULL);
	EXPECT("n: %d, inp: [%d, %d] => [], outp: [%d, %d] => [%d]", writer + 1, reader, writer,
	       reader, writer, writer);
	TRACED(select, -1, &readable, NULL, NULL, &bad);
	EXPECT("n: -1, inp: %p, tvp: { tv_sec: -1, tv_usec: 0 }", (void *)&readable);
#endif
}

static void selecting_with_mask(void)
{
	fd_set writable = both_ends();
	unsigned long pack[] = { (unsigned long)&mask, 8 };
	void *nowhere = unmapped();

	TRACED(pselect6, writer + 1, NULL, &writable, NULL, NULL, pack);
	EXPECT("n: %d, outp: [%d, %d] => [%d], sig: { sigmask: [USR1], sigsetsize: 8 }", writer + 1,
	       reader, writer, writer);
	TRACED(pselect6, 9, nowhere, NULL, NULL, nowhere, nowhere);
	EXPECT("n: 9, inp: %p, tsp: %p, sig: %p", nowhere, nowhere, nowhere);
}

static int make_epoll(void)
{
	struct epoll_event event = { EPOLLOUT | EPOLLRDHUP, { .u64 = 0x1122334455667788 } };
	void *partial = at_page_end(&event, 8);

#ifdef NR_epoll_create
	TRACED(epoll_create, -1);
	EXPECT("size: -1");
#endif
	TRACED(epoll_create1, 1);
	EXPECT("flags: 0x1");

	int epoll = TRACED(epoll_create1, EPOLL_CLOEXEC);
	EXPECT("flags: CLOEXEC");
	TRACED(epoll_ctl, epoll, EPOLL_CTL_ADD, writer, &event);
	EXPECT("epfd: %s, op: ADD, fd: %s, event: { events: OUT|RDHUP, data: 0x1122334455667788 }",
	       fd_text(epoll), fd_text(writer));
	TRACED(epoll_ctl, epoll, EPOLL_CTL_DEL, reader, &event);
	EXPECT("epfd: %s, op: DEL, fd: %s", fd_text(epoll), fd_text(reader));
	TRACED(epoll_ctl, -1, 9, -1, partial);
	EXPECT("epfd: -1, op: 9, fd: -1, event: %p", partial);
	return epoll;
}

#define READY "events: [{ events: OUT, data: 0x1122334455667788 }], maxevents: 4"

static void epoll_waits(int epoll)
{
	struct epoll_event events[4];
	int64_t second[] = { 1, 0 };

#ifdef NR_epoll_wait
	TRACED(epoll_wait, epoll, events, 4, -1);
	EXPECT("epfd: %s, " READY ", timeout: -1", fd_text(epoll));
#endif
	TRACED(epoll_pwait, epoll, events, 4, 0, &mask, 8);
	EXPECT("epfd: %s, " READY ", timeout: 0, sigmask: [USR1], sigsetsize: 8", fd_text(epoll));
	TRACED(epoll_pwait2, epoll, events, 4, second, NULL, 8);
	EXPECT("epfd: %s, " READY ", timeout: { tv_sec: 1, tv_nsec: 0 }, sigsetsize: 8",
	       fd_text(epoll));
	TRACED(epoll_pwait, epoll, events, -1, 0, NULL, 0);
	EXPECT("epfd: %s, events: %p, maxevents: -1, timeout: 0", fd_text(epoll), (void *)events);
#ifdef NR_epoll_ctl_old
	TRACED(epoll_ctl_old);
	EXPECT("%s", "");
	TRACED(epoll_wait_old);
	EXPECT("%s", "");
#endif
}

static void counters(void)
{
#ifdef NR_eventfd
	TRACED(eventfd, 3);
	EXPECT("count: 3");
#endif
	TRACED(eventfd2, 0, EFD_SEMAPHORE | EFD_CLOEXEC | EFD_NONBLOCK);
	EXPECT("count: 0, flags: SEMAPHORE|CLOEXEC|NONBLOCK");
	TRACED(eventfd2, -1, 2);
	EXPECT("count: 4294967295, flags: 0x2");
}

int main(void)
{
	int ends[2];

	REQUIRE(!pipe(ends));
	reader = ends[0];
	writer = ends[1];
	sigaddset(&mask, SIGUSR1);
	polling();
	selecting();
	selecting_with_mask();
	epoll_waits(make_epoll());
	counters();
	return 0;
}
