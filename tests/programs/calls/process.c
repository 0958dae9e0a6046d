#include <fcntl.h>
#include <linux/kcmp.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"

enum {
	GONE = 0x7ffffff0 /* above any pid */
};

static pid_t child_that_exits(int status)
{
	pid_t child = fork();

	REQUIRE(child >= 0);
	if (!child)
		_exit(status);
	return child;
}

static void reap(long child)
{
	if (!child)
		_exit(0);
	REQUIRE(waitpid((pid_t)child, NULL, 0) == child);
}

static long traced_clone(unsigned long flags, int *parent_tid)
{
#ifdef __s390x__
	return TRACED(clone, 0, flags, parent_tid, 0x1000, 0x1000);
#else
	return TRACED(clone, flags, 0, parent_tid, 0x1000, 0x1000);
#endif
}

static void cloning(void)
{
	int id;

	reap(traced_clone(SIGCHLD, &id));
	EXPECT("clone_flags: CHLD");
	reap(traced_clone(CLONE_PIDFD | SIGCHLD, &id));
	EXPECT("clone_flags: PIDFD|CHLD, parent_tidptr: %s", fd_text(id));
	traced_clone(CLONE_THREAD | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID, &id);
	EXPECT("clone_flags: THREAD|PARENT_SETTID|CHILD_CLEARTID, parent_tidptr: %p, "
	       "child_tidptr: 0x1000",
	       (void *)&id);
#ifdef NR_fork
	reap(TRACED(fork));
	EXPECT("%s", "");
#endif
}

static void cloning_by_struct(void)
{
	int pidfd, tids[] = { 7, 8 };
	struct clone_args args = {
		.flags = CLONE_PIDFD,
		.pidfd = (uintptr_t)&pidfd,
		.exit_signal = SIGCHLD,
		.tls = 0x1000,
	};

	reap(TRACED(clone3, at_page_end(&args, CLONE_ARGS_SIZE_VER0), CLONE_ARGS_SIZE_VER0));
	EXPECT("uargs: { flags: PIDFD, pidfd: %s, exit_signal: CHLD }, size: 64", fd_text(pidfd));

	args = (struct clone_args){ .flags = CLONE_INTO_CGROUP | 1ULL << 60, .cgroup = 999 };
	args.set_tid = (uintptr_t)tids;
	args.set_tid_size = 2;
	TRACED(clone3, &args, sizeof(args));
	EXPECT("uargs: { flags: INTO_CGROUP|0x1000000000000000, exit_signal: 0, set_tid: [7, 8], "
	       "set_tid_size: 2, cgroup: 999 }, size: 88");

	void *nowhere = unmapped();
	TRACED(clone3, nowhere, 64);
	EXPECT("uargs: %p, size: 64", nowhere);
}

static void waiting(void)
{
	struct rusage usage;
	siginfo_t info = { .si_utime = 99 };
	int status;
	pid_t child = child_that_exits(3);

	TRACED(waitid, P_ALL, 5, &info, WEXITED, NULL);
	EXPECT("which: ALL, infop: { signo: CHLD, code: EXITED, pid: %d,<*> status: 3 }, "
	       "options: EXITED",
	       child);

	child_that_exits(4);
	TRACED(wait4, -1, &status, __WALL, &usage);
	EXPECT("upid: -1, stat_addr: { exited: 4 }, options: ALL, ru: { ru_utime: {<*> }");
	TRACED(wait4, GONE, &status, WNOHANG | 0x100, NULL);
	EXPECT("upid: %d, stat_addr: %p, options: NOHANG|0x100", GONE, (void *)&status);
}

static void waiting_in_vain(void)
{
	struct rusage usage;
	siginfo_t info;
	int status;
	pid_t child = fork();

	REQUIRE(child >= 0);
	if (!child)
		_exit((int)sleep(60));
	TRACED(wait4, -1, &status, WNOHANG, &usage);
	EXPECT("upid: -1, stat_addr: %p, options: NOHANG, ru: %p", (void *)&status, (void *)&usage);
	TRACED(waitid, P_PGID, 0, &info, WEXITED | WNOHANG, &usage);
	EXPECT("which: PGID, upid: 0, infop: {}, options: NOHANG|EXITED, ru: %p", (void *)&usage);
	REQUIRE(!kill(child, SIGKILL));
	reap(child);
}

static void ids(void)
{
	static int cleared_at_exit;

	TRACED(getpid);
	EXPECT("%s", "");
	TRACED(gettid);
	EXPECT("%s", "");
	TRACED(getppid);
	EXPECT("%s", "");
#ifdef NR_getpgrp
	TRACED(getpgrp);
	EXPECT("%s", "");
#endif
	TRACED(getpgid, 0);
	EXPECT("pid: 0");
	TRACED(getsid, getpid());
	EXPECT("pid: %s", own_pid_text());
	TRACED(setpgid, GONE, -1);
	EXPECT("pid: %d, pgid: -1", GONE);
	TRACED(setsid);
	EXPECT("%s", "");
	if (in_guest()) {
		TRACED(vhangup);
		EXPECT("%s", "");
	}
	TRACED(set_tid_address, &cleared_at_exit);
	EXPECT("tidptr: %p", (void *)&cleared_at_exit);
}

static void handles(void)
{
	struct kcmp_epoll_slot slot = { .efd = 9, .toff = 1 };
	int pidfd = (int)TRACED(pidfd_open, getpid(), O_NONBLOCK);

	EXPECT("pid: %s, flags: NONBLOCK", own_pid_text());
	TRACED(pidfd_getfd, pidfd, 0, 1);
	EXPECT("pidfd: %s, fd: 0, flags: 0x1", fd_text(pidfd));
	TRACED(kcmp, getpid(), GONE, KCMP_VM, 1, 2);
	EXPECT("pid1: %s, pid2: %d, type: VM", own_pid_text(), GONE);
	TRACED(kcmp, GONE, GONE, KCMP_EPOLL_TFD, 0, &slot);
	EXPECT("pid1: %d, pid2: %d, type: EPOLL_TFD, idx1: 0, idx2: { efd: 9, tfd: 0, toff: 1 }",
	       GONE, GONE);
}

static void namespaces(void)
{
	struct {
		uint32_t size, spare;
		uint64_t id;
		uint32_t type, spare2;
		uint64_t owner;
	} request = { 32, .id = INT64_MAX, .type = CLONE_NEWNET | CLONE_NEWNS, .owner = -1ULL };

	TRACED(unshare, CLONE_FS | CLONE_FILES);
	EXPECT("unshare_flags: FS|FILES");
	TRACED(unshare, CLONE_NEWUSER | 1);
	EXPECT("unshare_flags: NEWUSER|0x1");
	TRACED(setns, -1, CLONE_NEWNET);
	EXPECT("fd: -1, flags: NEWNET");
	TRACED(listns, &request, NULL, 0, 1);
	EXPECT("req: { size: 32, ns_id: 9223372036854775807, ns_type: MNT|NET, "
	       "user_ns_id: CURRENT_USER }, flags: 0x1");
}

static void personalities(void)
{
	personality(PER_LINUX);
	TRACED(personality, ADDR_NO_RANDOMIZE);
	EXPECT_RESULT("LINUX", "personality: LINUX|ADDR_NO_RANDOMIZE");
	TRACED(personality, 0xffffffff);
	EXPECT_RESULT("LINUX|ADDR_NO_RANDOMIZE", "personality: 0xffffffff");
}

int main(void)
{
	cloning();
	cloning_by_struct();
	waiting();
	waiting_in_vain();
	ids();
	handles();
	namespaces();
	personalities();
	return 0;
}
