"""Probes in the kernel. The host's may have no kprobes, so these run in guests."""
import os
import signal

import pytest

from harness import VMLINUX, Tracer, program, run, wait_until, wait_until_tracing
from probing import ask, hits, options, refusal

KERNEL_CALLS = program("probed/kernel_calls")
READ, WRITE = 1, 2


def test_values_from_btf_alone(guest: Tracer) -> None:
    found = hits(guest.json(
        *options("null_lseek file->f_mode offset orig", "null_lseek%return",
                 "do_sys_openat2 filename@user how->flags",
                 "v9fs_file_open file->f_path.dentry->d_name.name:string"),
        KERNEL_CALLS))

    assert [(hit["f_mode"] & (READ | WRITE), hit["offset"], hit["orig"])
            for name, hit in found if name == "null_lseek"] == [
        (READ, 0x100000002, 0), (READ | WRITE, -5, 2)]
    assert found.count(("null_lseek__return", {"retval": 0})) == 2
    assert [hit["flags"] & 3 for name, hit in found
            if name == "do_sys_openat2" and hit["filename"] == "/dev/null"] == [0, 2]
    # That one is in a module.
    assert ("v9fs_file_open", {"name": "libc.so.6"}) in found


def defined_probes() -> list[str]:
    tracing = "/sys/kernel/tracing"
    script = f"mount -t tracefs none {tracing} && cat {tracing}/kprobe_events"
    return run(["unshare", "-m", "sh", "-c", script], check=True).stdout.splitlines()


def test_returns_of_many_calls_in_flight(guest: Tracer) -> None:
    found = hits(guest.json("--probe", "ksys_read%return", program("load"), "sleeping_readers", 40))
    assert found.count(("ksys_read__return", {"retval": 7})) == 40
    assert defined_probes() == []


def test_return_probes_do_not_outlast_a_kill(guest: Tracer) -> None:
    calltap = guest.start("--probe", "null_lseek%return", "cat", process_group=0)
    wait_until_tracing(calltap)
    assert len(defined_probes()) == 1
    os.killpg(calltap.pid, signal.SIGKILL)
    wait_until(lambda: not defined_probes(), "the probe is gone")


def test_an_entrys_stack_has_its_caller(guest: Tracer) -> None:
    trace = guest.json("--probe", "do_sys_openat2", "--call-graph", "fp", KERNEL_CALLS)
    first, second = (frame["function"] for frame in trace.events("probe")[-1]["stack"][:2])
    assert first == "do_sys_openat2" and second.endswith(("sys_openat", "do_sys_open"))


def test_an_offset_inside_an_instruction(guest: Tracer) -> None:
    assert "inside an instruction" in refusal(guest, "--probe", "null_lseek+1")


def test_init_code_is_explained(guest: Tracer) -> None:
    assert refusal(guest, "--probe", "fork_init") == (
        "calltap: cannot probe 'fork_init': it is __init code, which the kernel freed after boot\n")


@pytest.mark.vmlinux
@pytest.mark.parametrize("spec, cause", [
    ("do_syscall_64", "the kernel forbids probes"),
    ("notify_die", "the kernel forbids probes"),
    ("null_lseek:1", "install linux-image-"),
])
def test_refusals_without_dwarf(guest: Tracer, spec: str, cause: str) -> None:
    assert cause in refusal(guest, "--probe", spec)


@pytest.mark.vmlinux
def test_a_local_struct_prints_as_in_the_syscall(guest: Tracer) -> None:
    trace = guest.json("-k", VMLINUX, "-e", "perf_event_open",
                       *options("__do_sys_perf_event_open:27 attr sysctl_perf_event_paranoid"),
                       KERNEL_CALLS)
    [(_, hit)], [call] = hits(trace), trace.calls()
    # The kernel's struct is longer than the program's, and it fills the rest with zeros.
    assert hit["attr"] == dict.fromkeys(hit["attr"], 0) | call["args"]["attr_uptr"]
    assert hit["attr"]["precise_ip"] == 2
    with open("/proc/sys/kernel/perf_event_paranoid") as setting:
        assert hit["sysctl_perf_event_paranoid"] == int(setting.read())


@pytest.mark.vmlinux
def test_ranges_of_a_kernel_function(guest: Tracer) -> None:
    lines = ask("-k", VMLINUX, "-V", "__do_sys_perf_event_open", "--range").splitlines()
    words = [line.split() for line in lines]
    assert any(line[:3] == ["struct", "perf_event_attr", "attr"] for line in words)
    assert any(line[:2] == ["pid_t", "pid"] and line[2].startswith("+0-0x") for line in words)
