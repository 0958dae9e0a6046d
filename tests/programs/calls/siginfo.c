#include <linux/audit.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "expect.h"

enum {
	GONE = 0x7ffffff0, /* above any pid */
	CODE_SECCOMP = 1,
};

/* Signal 0 delivers nothing, whatever the siginfo says. */
static void queue(const siginfo_t *info, const char *shown)
{
	TRACED(rt_sigqueueinfo, getpid(), 0, info);
	EXPECT("pid: %s, sig: 0, uinfo: { %s }", own_pid_text(), shown);
}

static void senders(void)
{
	siginfo_t info = { .si_signo = SIGSEGV, .si_code = SI_USER, .si_pid = GONE };

	info.si_uid = 7;
	queue(&info, "signo: SEGV, code: USER, pid: 2147483632, uid: 7");
	info.si_signo = 35;
	info.si_code = SI_QUEUE;
	info.si_ptr = (void *)0x1234;
	queue(&info, "signo: RT_3, code: QUEUE, pid: 2147483632, uid: 7, value: 0x1234");
	info.si_code = SI_TIMER;
	info.si_timerid = 0;
	queue(&info, "signo: RT_3, code: TIMER, timerid: 0, overrun: 7, value: 0x1234");
	info.si_code = SI_KERNEL;
	queue(&info, "signo: RT_3, code: KERNEL");
	info.si_code = -99;
	queue(&info, "signo: RT_3, code: -99");
}

static void faults(void)
{
	siginfo_t info = { .si_signo = SIGSEGV, .si_code = SEGV_MAPERR };

	queue(&info, "signo: SEGV, code: MAPERR, addr: NULL");
	info.si_addr = (void *)0x1000;
	info.si_code = SEGV_PKUERR;
	info.si_pkey = 3;
	queue(&info, "signo: SEGV, code: PKUERR, addr: 0x1000, pkey: 3");
	info.si_signo = SIGBUS;
	info.si_code = BUS_MCEERR_AR;
	info.si_addr_lsb = 12;
	queue(&info, "signo: BUS, code: MCEERR_AR, addr: 0x1000, addr_lsb: 12");
	info.si_code = 1;
	info.si_signo = SIGILL;
	queue(&info, "signo: ILL, code: ILLOPC, addr: 0x1000");
	info.si_signo = SIGFPE;
	queue(&info, "signo: FPE, code: INTDIV, addr: 0x1000");
	info.si_signo = SIGTRAP;
	queue(&info, "signo: TRAP, code: BRKPT, addr: 0x1000");
}

static void children(void)
{
	siginfo_t info = { .si_signo = SIGCHLD, .si_code = CLD_EXITED, .si_pid = GONE };

	queue(&info, "signo: CHLD, code: EXITED, pid: 2147483632, status: 0");
	info.si_code = CLD_KILLED;
	info.si_status = SIGTERM;
	info.si_stime = 2;
	queue(&info, "signo: CHLD, code: KILLED, pid: 2147483632, status: TERM, stime: 2");
}

static void other_causes(void)
{
	siginfo_t info = { .si_signo = SIGIO, .si_code = POLL_IN, .si_band = POLLIN };

	info.si_fd = -1;
	queue(&info, "signo: IO, code: IN, band: 0x1, fd: -1");

	info = (siginfo_t){ .si_signo = SIGSYS, .si_errno = 5, .si_code = CODE_SECCOMP };
	info.si_call_addr = (void *)0x1000;
	info.si_syscall = 39;
	info.si_arch = AUDIT_ARCH_X86_64;
	queue(&info,
	      "signo: SYS, errno: 5, code: SECCOMP, call_addr: 0x1000, syscall: 39, arch: X86_64");
}

int main(void)
{
	senders();
	faults();
	children();
	other_causes();

	void *nowhere = unmapped();
	TRACED(rt_tgsigqueueinfo, getpid(), getpid(), 0, nowhere);
	EXPECT("tgid: %s, pid: %s, sig: 0, uinfo: %p", own_pid_text(), own_pid_text(), nowhere);
	return 0;
}
