"""Stacks: what they show, and that they are right after the code has gone."""
import os
import re
import shutil
from pathlib import Path

import pytest

from harness import (CALLTAP, ROOT, Event, Tracer, program, run, send_line, status_field,
                     wait_until)

BARE, CHAINED, NARROW, FIRST, OTHER = (
    program(f"stacks/{name}") for name in ("bare", "chained", "narrow", "first.so", "other.so")
)
SOURCE = (ROOT / "tests/programs/stacks/stacks.c").read_text().splitlines()
MARKED = ["folded", "inner", "outer"]
CUT = {"cut": True}
DWARF = ("--call-graph", "dwarf")
SEEKS = ("-e", "*lseek")
host = pytest.mark.host


def own_frames(event: Event) -> list[Event]:
    return [frame for frame in event["stack"] if frame.get("file", "").endswith("stacks.c")]


def own(event: Event) -> list[str]:
    return [frame["function"] for frame in own_frames(event)]


def line_in(function: str) -> int:
    return next(i + 1 for i, line in enumerate(SOURCE) if line.endswith(f"/* in {function} */"))


def assert_lines(event: Event, functions: list[str]) -> None:
    found = [(frame["function"], frame["line"]) for frame in own_frames(event)]
    assert found == [(function, line_in(function)) for function in functions]


def test_code_without_frame_pointers_in_a_process_that_has_exited(tracer: Tracer) -> None:
    trace = tracer.json(*SEEKS, *DWARF, BARE, "plugins", FIRST, OTHER)
    first, other, last = trace.calls()
    assert_lines(last, [*MARKED, "main"])
    assert [frame.get("inlined") for frame in own_frames(last)] == [True, None, None, None]
    assert last["stack"][-1]["module"] == BARE and CUT not in last["stack"]

    first, other = (next(frame for frame in call["stack"] if "plugin.c" in frame.get("file", ""))
                    for call in (first, other))
    assert first["address"] == other["address"]
    assert (first["function"], first["module"]) == ("first", FIRST)
    assert (other["function"], other["module"]) == ("other", OTHER)


def test_frame_pointers_beyond_the_top_of_the_stack(tracer: Tracer) -> None:
    deep, _ = tracer.json(*SEEKS, "--call-graph", "fp", CHAINED, "recurse", 40).calls()
    assert own(deep) == [*MARKED, *["recurse"] * 41, "main"]


def test_call_that_is_asleep_at_attach(tracer: Tracer) -> None:
    sleeper = tracer.spawn(BARE, "wait")
    wait_until(lambda: "pipe" in Path(f"/proc/{sleeper.pid}/wchan").read_text(), "it reads")
    events = "read,lseek,sched:sched_process_exit"
    calltap = tracer.start("-e", events, "--kernel-syscall-graph", "-p", sleeper.pid)
    tracer.wait_for(r"(?s)read\(fd: 0.* \.\.\.\n.*pipe_read.*wait_for_line\+.*main\+")
    send_line(sleeper)
    text = tracer.finish(calltap).text()
    assert text.count("wait_for_line") == 1 and "bpf_" not in text
    assert re.search(r"lseek\(.*\n.*\(\[kernel\]\)", text) and " do_exit+" in text


@host
def test_tracepoint_has_both_stacks(tracer: Tracer) -> None:
    trace = tracer.json("-e", "signal:signal_generate", *DWARF, BARE, "signal")
    hit = trace.events("tracepoint")[0]
    assert own(hit) == ["interrupt", "main"]
    assert any("tgkill" in frame["function"] for frame in hit["stack"] if frame.get("kernel"))


@host
def test_frame_pointers_never_pass_over_a_frame_in_silence(tracer: Tracer) -> None:
    deep, _ = tracer.json(*SEEKS, "--call-graph", "fp", BARE, "recurse", 40).calls()
    assert "main" not in own(deep) and deep["stack"][-1] == CUT


@host
@pytest.mark.x86_64
def test_32_bit_program(tracer: Tracer) -> None:
    assert_lines(tracer.json(*SEEKS, *DWARF, NARROW).calls()[0], [*MARKED, "main"])


@host
@pytest.mark.parametrize("scenario, callers", [
    ("signal", ["handle", "interrupt", "main"]),
    ("wide", ["wide", "main"]),
])
def test_unusual_frames(tracer: Tracer, scenario: str, callers: list[str]) -> None:
    call = tracer.json(*SEEKS, *DWARF, "--failure", BARE, scenario).calls()[0]
    assert own(call) == MARKED + callers and CUT not in call["stack"]


@host
def test_thread_is_started_by_its_parent(tracer: Tracer) -> None:
    calls = tracer.json("-e", "clone*", *DWARF, BARE, "threads", 0).calls()
    assert [own(call) for call in calls] == [["run_threads", "main"]] * 16


@host
@pytest.mark.parametrize("compiler", ["clang", "gcc -gsplit-dwarf", "gcc -gdwarf-4 -static"])
def test_other_debug_information(tracer: Tracer, compiler: str) -> None:
    source = ROOT / "tests/programs/stacks/stacks.c"
    run([*compiler.split(), "-O2", "-g", source, "-o", "app"], cwd=tracer.directory, check=True)
    assert_lines(tracer.json(*SEEKS, *DWARF, "./app").calls()[0], [*MARKED, "main"])


@host
def test_call_from_the_vdso(tracer: Tracer) -> None:
    call, = tracer.json("-e", "clock_gettime", *DWARF, BARE, "time").calls()
    assert call["stack"][0]["module"] == "[vdso]" and own(call) == ["ask_time", "main"]


@host
def test_crash_shows_its_line(tracer: Tracer) -> None:
    signal, = tracer.json(*SEEKS, *DWARF, BARE, "crash", status=-11).events("signal")
    assert own(signal) == ["crash", "main"] and signal["stack"][0]["line"] == line_in("crash")


@host
def test_page_fault(tracer: Tracer) -> None:
    faults = tracer.json("-F", "all", *DWARF, BARE, "recurse", 2000).events("fault")
    assert any(own(fault)[:3] == ["recurse"] * 3 for fault in faults if "stack" in fault)


@host
def test_execve_keeps_the_stack_of_the_old_program(tracer: Tracer) -> None:
    trace = tracer.json("-e", "execve", *DWARF, "env", BARE)
    assert trace.calls()[1]["stack"][-1]["module"] == os.path.realpath(shutil.which("env") or "")


@host
@pytest.mark.parametrize("limit", [("--max-stack", "20"), ("--call-graph", "dwarf,512")])
def test_cut_stack_shows_as_cut(tracer: Tracer, limit: tuple[str, str]) -> None:
    deep, shallow = tracer.json(*SEEKS, *limit, BARE, "recurse", 100).calls()
    assert own(deep)[:5] == [*MARKED, "recurse", "recurse"] and deep["stack"][-1] == CUT
    assert len(deep["stack"]) == 21 or limit[0] != "--max-stack"
    assert own(shallow) == [*MARKED, "main"]


@host
def test_every_call_of_many_threads_has_its_stack(tracer: Tracer) -> None:
    trace = tracer.json(*SEEKS, *DWARF, "-m", "256K", BARE, "threads", 500)
    assert [own(call) for call in trace.calls()[:-1]] == [[*MARKED, "in_thread"]] * 16 * 500


@host
def test_file_that_has_changed_gives_unknown_frames(tracer: Tracer) -> None:
    """The reader stalls calltap until the plugin has been written over."""
    plugin, done = tracer.directory / "plugin.so", tracer.directory / "done"
    shutil.copy(FIRST, plugin)
    script = f"{BARE} threads 100; {BARE} plugins {plugin}; cat {OTHER} >{plugin}; >{done}"
    calltap = tracer.spawn(CALLTAP, "-o", "-", *SEEKS, *DWARF, "sh", "-c", script)
    wait_until(done.exists, "the plugin has changed")
    shown = tracer.finish(calltap).stdout
    assert re.search(rf"\[unknown\] \({plugin}\+0x[0-9a-f]+\)\n +\.\.\.\n", shown)
    assert "plugin.c" not in shown


@host
def test_deleted_program_that_still_runs(tracer: Tracer) -> None:
    copy = shutil.copy(BARE, tracer.directory)
    sleeper = tracer.spawn(copy, "wait")
    os.unlink(copy)
    wait_until(lambda: status_field(sleeper.pid, "State") == "S", "it reads")
    tracer.start("-e", "read", *DWARF, "-p", sleeper.pid)
    tracer.wait_for(r"wait_for_line\+")


@pytest.mark.x86_64
def test_program_in_a_mount_namespace_that_is_gone(guest: Tracer) -> None:
    image, inside = guest.directory / "an image", guest.directory / "inside"
    image.mkdir()
    inside.mkdir()
    shutil.copy(BARE, image)
    script = f"mount --bind '{image}' {inside} && exec {inside}/bare"
    call = guest.json(*SEEKS, *DWARF, "unshare", "-m", "sh", "-c", script).calls()[-1]
    assert_lines(call, [*MARKED, "main"])
    assert own_frames(call)[0]["module"] == f"{inside}/bare"


@host
def test_text_escapes_a_module_name(tracer: Tracer) -> None:
    copy = shutil.copy(BARE, tracer.directory / "a\n\x1b[31m")
    frames = tracer.text(*SEEKS, *DWARF, copy).text().splitlines()[2:4]
    assert re.fullmatch(rf" +folded at \S*stacks.c:{line_in('folded')} \(inlined\)", frames[0])
    assert re.fullmatch(r" +inner\+0x[0-9a-f]+ at \S+ \(/.*/a\\n\\33\[31m\)", frames[1])


@host
def test_strace_format(tracer: Tracer) -> None:
    def frames(*flags: str) -> list[str]:
        done = run([CALLTAP, "strace", *flags, "-e", "lseek", BARE])
        assert done.returncode == 0, done.stderr
        return done.stderr.splitlines()[2:-1]

    for frame, function in zip(frames("-k")[:3], ["inner", "outer", "main"], strict=True):
        assert re.fullmatch(rf" > {BARE}\({function}\+0x[0-9a-f]+\) \[0x[0-9a-f]+\]", frame)
    assert frames("-kk")[0].endswith(f"stacks.c:{line_in('folded')}")
    assert frames("-k", "--stack-trace-frame-limit=1") == [" > too many stack frames"]
    assert frames("--stack-trace-frame-limit=1") == []


@host
def test_recording_needs_no_binaries(tracer: Tracer) -> None:
    copy, data = shutil.copy(BARE, tracer.directory), tracer.directory / "data"
    assert run([CALLTAP, "record", "-o", data, *SEEKS, *DWARF, copy, "signal"]).returncode == 0
    os.unlink(copy)
    trace = tracer.json("-i", data)
    assert own(trace.events("signal")[0]) == ["interrupt", "main"]
    assert_lines(trace.calls()[-1], [*MARKED, "main"])


@host
@pytest.mark.parametrize("value", ["lbr", "dwarf,", "dwarf,1", "dwarf,1G"])
def test_bad_method_is_refused(value: str) -> None:
    done = run([CALLTAP, "--call-graph", value, "true"])
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "--call-graph" in done.stderr


@pytest.mark.parametrize("method", ["fp", pytest.param("dwarf", marks=host)])
def test_probe_at_a_first_instruction_under_a_return_probe(tracer: Tracer, method: str) -> None:
    probes = ["--probe", "inner+0", "--probe", "hand_over%return"]
    trace = tracer.json("-x", CHAINED, *probes, "--call-graph", method, CHAINED, "jump")
    entry, leaving, _ = trace.events("probe")
    assert own(entry)[-3:] == ["inner", "outer", "main"]
    assert leaving["stack"][0]["function"] == "main"
