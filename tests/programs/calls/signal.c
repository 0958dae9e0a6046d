#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <time.h>
#include <unistd.h>

#include "expect.h"

#define WORD_BITS (8 * sizeof(long))

enum {
	LAST_SIGNAL = 64,
	OWN_THREAD = -10000,
};

struct kernel_set {
	unsigned long words[LAST_SIGNAL / WORD_BITS];
};

struct kernel_action {
	void (*handler)(int);
	unsigned long flags;
	void *restorer;
	struct kernel_set mask;
};

static struct kernel_set set_of(int first, int second)
{
	struct kernel_set set = { 0 };

	set.words[(first - 1) / WORD_BITS] |= 1UL << (first - 1) % WORD_BITS;
	set.words[(second - 1) / WORD_BITS] |= 1UL << (second - 1) % WORD_BITS;
	return set;
}

static void ignore(int signal)
{
	(void)signal;
}

static void actions(void)
{
	struct kernel_action action = { ignore, SA_RESTART | SA_SIGINFO, NULL, set_of(SIGINT, 34) };
	struct kernel_action ignoring = { .handler = SIG_IGN }, old;
	const char *shown = text("{ sa_handler: %#lx, sa_flags: RESTART|SIGINFO, "
				 "sa_mask: [INT, RT_2] }",
				 (unsigned long)ignore);

	TRACED(rt_sigaction, SIGUSR1, at_page_end(&action, sizeof(action)), NULL, 8);
	EXPECT("sig: USR1, act: %s, sigsetsize: 8", shown);
	TRACED(rt_sigaction, SIGUSR1, &ignoring, &old, 8);
	EXPECT("sig: USR1, act: { sa_handler: IGN }, oact: %s, sigsetsize: 8", shown);

	void *nowhere = unmapped();
	TRACED(rt_sigaction, 65, nowhere, &old, 8);
	EXPECT("sig: 65, act: %p, oact: %p, sigsetsize: 8", nowhere, (void *)&old);
}

static void masks(void)
{
	struct kernel_set all, old, two = set_of(SIGUSR2, LAST_SIGNAL), none = { 0 };

	for (size_t i = 0; i < LAST_SIGNAL / WORD_BITS; i++)
		all.words[i] = ~0UL;
	TRACED(rt_sigprocmask, SIG_SETMASK, &all, NULL, 8);
	EXPECT("how: SETMASK, nset: ~[], sigsetsize: 8");
	TRACED(rt_sigprocmask, SIG_SETMASK, &none, &old, 8);
	EXPECT("how: SETMASK, nset: [], oset: ~[KILL, STOP], sigsetsize: 8");
	TRACED(rt_sigprocmask, SIG_BLOCK, &two, NULL, 8);
	EXPECT("how: BLOCK, nset: [USR2, RT_32], sigsetsize: 8");
	TRACED(rt_sigprocmask, 9, &two, NULL, 7);
	EXPECT("how: 9, nset: %p, sigsetsize: 7", (void *)&two);
}

/* SIGUSR2 is blocked by now. */
static void sending(void)
{
	TRACED(kill, getpid(), 0);
	EXPECT("pid: %s, sig: 0", own_pid_text());
	TRACED(kill, INT32_MAX, 0);
	EXPECT("pid: %d, sig: 0", INT32_MAX);
	TRACED(tkill, getpid(), SIGUSR2);
	EXPECT("pid: %s, sig: USR2", own_pid_text());
	TRACED(tgkill, getpid(), getpid(), 99);
	EXPECT("tgid: %s, pid: %s, sig: 99", own_pid_text(), own_pid_text());

	int pidfd = (int)syscall(NR_pidfd_open, getpid(), 0);
	TRACED(pidfd_send_signal, pidfd, 0, NULL, 0);
	EXPECT("pidfd: %s, sig: 0", fd_text(pidfd));
	TRACED(pidfd_send_signal, OWN_THREAD, 0, NULL, 0x101);
	EXPECT("pidfd: SELF_THREAD, sig: 0, flags: THREAD|0x100");
}

static void waiting(void)
{
	struct kernel_set set = set_of(SIGUSR2, SIGUSR2), pending;
	struct timespec now = { 0 };
	siginfo_t info;

	TRACED(rt_sigpending, &pending, 8);
	EXPECT("uset: [USR2], sigsetsize: 8");
	TRACED(rt_sigtimedwait, &set, &info, NULL, 8);
	EXPECT_RESULT("USR2",
		      "uthese: [USR2], uinfo: { signo: USR2, code: TKILL, pid: %s<*> }, "
		      "sigsetsize: 8",
		      own_pid_text());
	TRACED(rt_sigtimedwait, &set, &info, &now, 8);
	EXPECT("uthese: [USR2], uinfo: %p, uts: { tv_sec: 0, tv_nsec: 0 }, sigsetsize: 8",
	       (void *)&info);
	TRACED(rt_sigsuspend, &set, 4);
	EXPECT("unewset: %p, sigsetsize: 4", (void *)&set);
}

static void stacks(void)
{
	static char room[1 << 16];
	stack_t stack = { .ss_sp = room, .ss_size = sizeof(room) }, old;

	TRACED(sigaltstack, &stack, &old);
	EXPECT("uss: { ss_sp: %p, ss_size: 65536 }, uoss: { ss_flags: DISABLE }", (void *)room);
	stack = (stack_t){ .ss_flags = SS_ONSTACK | 0x100 };
	TRACED(sigaltstack, &stack, NULL);
	EXPECT("uss: { ss_flags: ONSTACK|0x100 }");
}

static void signal_fds(void)
{
	struct kernel_set set = set_of(SIGHUP, SIGCHLD);
	int fd = (int)TRACED(signalfd4, -1, &set, 8, O_CLOEXEC | O_NONBLOCK);

	EXPECT("ufd: -1, user_mask: [HUP, CHLD], sizemask: 8, flags: CLOEXEC|NONBLOCK");
	TRACED(signalfd4, fd, &set, 3, 1);
	EXPECT("ufd: %s, user_mask: %p, sizemask: 3, flags: 0x1", fd_text(fd), (void *)&set);
#ifdef NR_signalfd
	TRACED(signalfd, fd, &set, 8);
	EXPECT("ufd: %s, user_mask: [HUP, CHLD], sizemask: 8", fd_text(fd));
#endif
}

static void old_calls(void)
{
#ifdef NR_sigaction
	unsigned long action[4] = { (unsigned long)SIG_IGN, 1 << (SIGINT - 1), SA_RESTART };
	unsigned long set = 1 << (SIGHUP - 1);

	TRACED(sigaction, SIGUSR1, action, NULL);
	EXPECT("sig: USR1, act: { sa_handler: IGN, sa_mask: [INT], sa_flags: RESTART }");
	TRACED(signal, SIGUSR1, SIG_DFL);
	EXPECT_RESULT("IGN", "sig: USR1, handler: DFL");
	TRACED(sigprocmask, SIG_BLOCK, &set, NULL);
	EXPECT("how: BLOCK, nset: [HUP]");
	TRACED(sigpending, &set);
	EXPECT("uset: []");
#endif
}

int main(void)
{
	actions();
	masks();
	sending();
	waiting();
	stacks();
	signal_fds();
	old_calls();
	return 0;
}
