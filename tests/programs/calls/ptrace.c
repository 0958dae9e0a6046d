#include <elf.h>
#include <linux/ptrace.h>
#include <signal.h>
#include <stdint.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"

static pid_t child;
static long word = 0x1234;

static const char *request(const char *name)
{
	return text("request: %s, pid: %d (ptrace)", name, child);
}

static void wait_for_child(void)
{
	REQUIRE(waitpid(child, NULL, 0) == child);
}

static void attaching(void)
{
	REQUIRE(!TRACED(ptrace, PTRACE_SEIZE, child, 0, PTRACE_O_EXITKILL));
	EXPECT("%s, data: EXITKILL", request("SEIZE"));
	TRACED(ptrace, PTRACE_INTERRUPT, child, 1, 2);
	EXPECT("%s", request("INTERRUPT"));
	wait_for_child();
	TRACED(ptrace, PTRACE_SETOPTIONS, child, 0, PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL);
	EXPECT("%s, data: TRACESYSGOOD|EXITKILL", request("SETOPTIONS"));
	TRACED(ptrace, 0x7777, child, 1, 2);
	EXPECT("%s, addr: 0x1, data: 0x2", request("30583"));
}

static void memory_and_registers(void)
{
	long value, registers[128];
	struct iovec set = { registers, sizeof(registers) };

	TRACED(ptrace, PTRACE_PEEKDATA, child, &word, &value);
	EXPECT("%s, addr: %p, data: 0x1234", request("PEEKDATA"), (void *)&word);
	TRACED(ptrace, PTRACE_POKEDATA, child, &word, 0);
	EXPECT("%s, addr: %p, data: 0", request("POKEDATA"), (void *)&word);
	TRACED(ptrace, PTRACE_PEEKUSR, child, 1, &value);
	EXPECT("%s, addr: 1, data: %p", request("PEEKUSR"), (void *)&value);

	TRACED(ptrace, PTRACE_GETREGSET, child, NT_PRSTATUS, &set);
	EXPECT("%s, addr: PRSTATUS, data: { iov_base: { <*> }, iov_len: %zu }",
	       request("GETREGSET"), set.iov_len);
	set = (struct iovec){ "abc", 3 };
	TRACED(ptrace, PTRACE_SETREGSET, child, 0x7777, &set);
	EXPECT("%s, addr: 0x7777, data: { iov_base: \"abc\", iov_len: 3 }", request("SETREGSET"));
#ifdef __x86_64__
	TRACED(ptrace, PTRACE_GETREGS, child, 0, registers);
	EXPECT("%s, data: {<*> rip: %#lx, cs: 0x33, <*> }", request("GETREGS"), registers[16]);
#endif
}

static void signals(void)
{
	struct ptrace_peeksiginfo_args peek = { .flags = PTRACE_PEEKSIGINFO_SHARED, .nr = 2 };
	const char *sender = text("code: USER, pid: %s", own_pid_text());
	siginfo_t info[2] = { { .si_signo = SIGUSR1, .si_code = SI_KERNEL } };
	uint64_t mask = UINT64_MAX;

	TRACED(ptrace, PTRACE_SETSIGINFO, child, 0, info);
	EXPECT("%s, data: { signo: USR1, code: KERNEL }", request("SETSIGINFO"));
	TRACED(ptrace, PTRACE_GETSIGINFO, child, 0, info);
	EXPECT("%s, data: { signo: USR1, code: KERNEL }", request("GETSIGINFO"));
	TRACED(ptrace, PTRACE_SETSIGMASK, child, 8, &mask);
	EXPECT("%s, addr: 8, data: ~[]", request("SETSIGMASK"));
	TRACED(ptrace, PTRACE_GETSIGMASK, child, 8, &mask);
	EXPECT("%s, addr: 8, data: ~[KILL, STOP]", request("GETSIGMASK"));

	REQUIRE(!kill(child, SIGUSR1) && !kill(child, SIGUSR2));
	TRACED(ptrace, PTRACE_PEEKSIGINFO, child, &peek, info);
	EXPECT("%s, addr: { off: 0, flags: SHARED, nr: 2 }, "
	       "data: [{ signo: USR1, %s }, { signo: USR2, %s }]",
	       request("PEEKSIGINFO"), sender, sender);
}

static void syscall_stops(void)
{
	struct ptrace_syscall_info info;
	unsigned long message;

	TRACED(ptrace, PTRACE_SYSCALL, child, 1, 0);
	EXPECT("%s, data: 0", request("SYSCALL"));
	wait_for_child();
	TRACED(ptrace, PTRACE_GETEVENTMSG, child, 0, &message);
	EXPECT("%s, data: 1", request("GETEVENTMSG"));
	TRACED(ptrace, PTRACE_GET_SYSCALL_INFO, child, sizeof(info), &info);
	EXPECT("%s, addr: %zu, data: { op: ENTRY, arch: <*>, stack_pointer: %#llx, "
	       "entry: { nr: %llu, args: [<*>] } }",
	       request("GET_SYSCALL_INFO"), sizeof(info), info.stack_pointer, info.entry.nr);
	TRACED(ptrace, PTRACE_GET_SYSCALL_INFO, child, 1, &info);
	EXPECT("%s, addr: 1, data: { op: ENTRY }", request("GET_SYSCALL_INFO"));
}

int main(void)
{
	child = fork();
	REQUIRE(child >= 0);
	if (!child)
		_exit((int)sleep(60));

	attaching();
	memory_and_registers();
	signals();
	syscall_stops();
	TRACED(ptrace, PTRACE_DETACH, child, 0, 0);
	EXPECT("%s, data: 0", request("DETACH"));
	REQUIRE(!kill(child, SIGKILL));
	wait_for_child();
	return 0;
}
