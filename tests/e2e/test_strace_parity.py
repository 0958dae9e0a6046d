"""strace's format stays equal to strace's own, as tests/compare judges it."""
import os
import re

import pytest

from harness import ROOT, run

pytestmark = [pytest.mark.host, pytest.mark.all_only, pytest.mark.x86_64]

# None of these kills a task within a call, which the two tracers would race to see.
STEADY_PROGRAMS = "ls,cp,du,sort,find,tar,gcc,make,ss"
# Each has a difference of a kind that docs/strace-differences.md lists.
DIFFERING_CALLS = {
    "arch_prctl", "bpf", "fanotify_init", "get_mempolicy", "getgroups", "io_uring_register",
    "ioctl", "kexec_file_load", "keyctl", "lsm_set_self_attr", "mbind", "modify_ldt", "prctl",
    "quotactl_fd", "recvfrom", "restart_syscall", "rt_sigaction", "rt_sigqueueinfo", "sendmsg",
    "sendto", "sethostname", "setsockopt", "syscall_0x150", "syscall_0x1d8", "syslog", "utimensat",
    "vmsplice", "waitid",
    # A child is killed in this one.
    "clock_nanosleep",
}
MOST_DIFFERING_LINES = 55


def compare(*arguments: str) -> tuple[dict[str, int], str]:
    """Gives how many lines differ for each call, and the whole report."""
    if os.geteuid():
        pytest.skip("tracing needs root")
    done = run([ROOT / "tests/compare/run", *arguments])
    assert done.returncode == 0, done.stderr
    total = re.search(r"^all +\d+ of +(\d+) ", done.stdout, re.M)
    assert total and int(total[1]) > 3000, done.stdout
    counts = re.findall(r"^(\S.*): (\d+) differ$", done.stdout, re.M)
    return {name: int(count) for name, count in counts}, done.stdout


@pytest.mark.parametrize(("programs", "flags"), [
    (f"{STEADY_PROGRAMS},ip", ""), (STEADY_PROGRAMS, "-v -y -s 200"),
])
def test_real_programs_give_the_same_lines(programs: str, flags: str) -> None:
    differences, report = compare("--only", programs, f"--flags={flags}")
    assert not differences, report


def test_bad_arguments_differ_only_in_known_ways() -> None:
    differences, report = compare("--calls")
    assert differences.keys() <= DIFFERING_CALLS, report
    assert sum(differences.values()) <= MOST_DIFFERING_LINES, report
