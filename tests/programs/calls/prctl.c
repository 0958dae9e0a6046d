#include <linux/capability.h>
#include <linux/securebits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "expect.h"

enum {
	STALE = 0x5a5a,
	SET_MDWE = 65,
	GET_MDWE = 66,
	FUTEX_HASH = 78,
	GET_CFI = 80,
	GET_AUXV = 0x41555856,
};

static void attributes(void)
{
	char name[16];
	int value;

	TRACED(prctl, PR_SET_NAME, "renamed", STALE, STALE, STALE);
	EXPECT("option: SET_NAME, arg2: \"renamed\"");
	TRACED(prctl, PR_GET_NAME, name);
	EXPECT("option: GET_NAME, arg2: \"renamed\"");
	TRACED(prctl, PR_SET_PDEATHSIG, SIGTERM);
	EXPECT("option: SET_PDEATHSIG, arg2: TERM");
	TRACED(prctl, PR_GET_PDEATHSIG, &value);
	EXPECT("option: GET_PDEATHSIG, arg2: TERM");
	TRACED(prctl, PR_SET_DUMPABLE, 1);
	EXPECT("option: SET_DUMPABLE, arg2: USER");
	TRACED(prctl, PR_GET_DUMPABLE, STALE);
	EXPECT_RESULT("USER", "option: GET_DUMPABLE");
	TRACED(prctl, PR_GET_CHILD_SUBREAPER, &value);
	EXPECT("option: GET_CHILD_SUBREAPER, arg2: 0");
	TRACED(prctl, PR_SET_TIMERSLACK, 0);
	EXPECT("option: SET_TIMERSLACK, arg2: 0");
	TRACED(prctl, PR_MCE_KILL, PR_MCE_KILL_SET, PR_MCE_KILL_LATE);
	EXPECT("option: MCE_KILL, arg2: SET, arg3: LATE");
	TRACED(prctl, PR_MCE_KILL_GET);
	EXPECT_RESULT("LATE", "option: MCE_KILL_GET");
	TRACED(prctl, FUTEX_HASH, 1, 3);
	EXPECT("option: FUTEX_HASH, arg2: SET_SLOTS, arg3: 3");
	TRACED(prctl, 9999, 1, 2, 0, 4);
	EXPECT("option: 9999, arg2: 0x1, arg3: 0x2, arg5: 0x4");
}

static void privileges(void)
{
	TRACED(prctl, PR_CAPBSET_DROP, CAP_SYS_BOOT);
	EXPECT("option: CAPBSET_DROP, arg2: SYS_BOOT");
	TRACED(prctl, PR_CAPBSET_READ, 99);
	EXPECT("option: CAPBSET_READ, arg2: 99");
	TRACED(prctl, PR_CAP_AMBIENT, PR_CAP_AMBIENT_IS_SET, CAP_CHOWN);
	EXPECT("option: CAP_AMBIENT, arg2: IS_SET, arg3: CHOWN");
	TRACED(prctl, PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL);
	EXPECT("option: CAP_AMBIENT, arg2: CLEAR_ALL");
	REQUIRE(!TRACED(prctl, PR_SET_SECUREBITS, SECBIT_KEEP_CAPS));
	EXPECT("option: SET_SECUREBITS, arg2: KEEP_CAPS");
	TRACED(prctl, PR_GET_SECUREBITS);
	EXPECT_RESULT("KEEP_CAPS", "option: GET_SECUREBITS");
	TRACED(prctl, PR_SET_NO_NEW_PRIVS, 1, STALE);
	EXPECT("option: SET_NO_NEW_PRIVS, arg2: 1, arg3: 0x5a5a");
	TRACED(prctl, PR_SET_PTRACER, getpid());
	EXPECT("option: SET_PTRACER, arg2: %s", own_pid_text());
	TRACED(prctl, PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	EXPECT("option: SET_PTRACER, arg2: ANY");
}

static void memory(void)
{
	unsigned long vector[4];
	struct prctl_mm_map map = { .brk = 0x1000, .exe_fd = -1U };

	TRACED(prctl, PR_SET_VMA, PR_SET_VMA_ANON_NAME, 1, 4096, "heap");
	EXPECT("option: SET_VMA, arg2: ANON_NAME, arg3: 0x1, arg4: 4096, arg5: \"heap\"");
	TRACED(prctl, PR_SET_MM, PR_SET_MM_MAP, &map, sizeof(map));
	EXPECT("option: SET_MM, arg2: MAP, arg3: { brk: 0x1000, exe_fd: -1 }, arg4: %zu",
	       sizeof(map));
	TRACED(prctl, PR_SET_MM, PR_SET_MM_BRK, NULL);
	EXPECT("option: SET_MM, arg2: BRK, arg3: NULL");

	long size = TRACED(prctl, GET_AUXV, vector, 2 * sizeof(long));
	EXPECT("option: GET_AUXV, arg2: %s, arg3: %zu",
	       size < 0 ? text("%p", vector) : text("[{ a_type: <*>, a_val: %#lx }]", vector[1]),
	       2 * sizeof(long));
	TRACED(prctl, SET_MDWE, 1);
	EXPECT("option: SET_MDWE, arg2: REFUSE_EXEC_GAIN");
	TRACED(prctl, GET_MDWE);
	EXPECT_RESULT("REFUSE_EXEC_GAIN", "option: GET_MDWE");
}

static void processor(void)
{
	TRACED(prctl, PR_SET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, PR_SPEC_DISABLE | 0x100);
	EXPECT("option: SET_SPECULATION_CTRL, arg2: STORE_BYPASS, arg3: DISABLE|0x100");
	TRACED(prctl, PR_SET_TSC, PR_TSC_ENABLE);
	EXPECT("option: SET_TSC, arg2: ENABLE");
	TRACED(prctl, PR_SET_FPEXC, PR_FP_EXC_PRECISE | PR_FP_EXC_DIV);
	EXPECT("option: SET_FPEXC, arg2: PRECISE|DIV");
	TRACED(prctl, PR_PAC_RESET_KEYS, PR_PAC_APGAKEY | 0x100);
	EXPECT("option: PAC_RESET_KEYS, arg2: APGAKEY|0x100");
	TRACED(prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0x1000, 1, 0x2000);
	EXPECT("option: SET_SYSCALL_USER_DISPATCH, arg2: OFF, arg3: 0x1000, arg4: 1, arg5: 0x2000");
	TRACED(prctl, PR_SCHED_CORE, PR_SCHED_CORE_GET, 0, PR_SCHED_CORE_SCOPE_THREAD, NULL);
	EXPECT("option: SCHED_CORE, arg2: GET, arg3: 0, arg4: THREAD");
	TRACED(prctl, GET_CFI, 0, NULL);
	EXPECT("option: GET_CFI, arg2: BRANCH_LANDING_PADS");
}

int main(void)
{
	attributes();
	privileges();
	memory();
	processor();
	return 0;
}
