"""The user's BPF programs, as they run. Those that guests run are compiled by Meson."""
import errno
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

import pytest

from harness import CALLTAP, PATIENCE, ROOT, Trace, Tracer, program, run

host = pytest.mark.host
SEEKER = program("bpf/seeker")
EXAMPLES = ROOT / "examples"
# The copy ends before the hooks do: an emulated kernel can crash in code that is being patched.
BESIDE_UNTRACED_COPY = ["--no-inherit", "sh", "-c", f'{SEEKER} 7; exec {SEEKER} "$0"']


def write(tracer: Tracer, body: str) -> Path:
    source = tracer.directory / "prog.c"
    source.write_text(f"#include <calltap.h>\n{body}\nlicense(GPL);\n")
    return source


def printed(trace: Trace) -> list[str]:
    return [event["text"] for event in trace.events("print")]


def variables(trace: Trace) -> list[tuple[str, Any]]:
    return [(event["name"], event["args"]) for event in trace.events("summary")]


def test_hooks_of_a_ready_object_run_in_order_and_only_for_the_target(tracer: Tracer) -> None:
    tracer.spawn(SEEKER, 1 << 40)
    trace = tracer.json("-e", f"lseek,{program('bpf/hooks.bpf.o')}", SEEKER, 4,
                        env={"PATH": "/nowhere"})
    story = [event.get("text") or event["args"].get("offset", event["name"])
             for event in trace.events() if event["type"] in ("print", "syscall", "tracepoint")]
    assert story == ["exec", "sched:sched_process_exec"] + 2 * [
        "before 0", 0, "after 0: 0",
        "before 1", "after 1: 0",
        "before 2", "after 2: 0",
        "before 3", 3, "after 3: 0",
    ]
    assert variables(trace) == [
        ("map:by_whence", {"key": 0, "value": {"count": 8, "last_offset": 3}}),
        ("global:exits", {"value": 1}),
    ]
    assert trace.stderr == ""


def seeks_kept(trace: Trace) -> list[tuple[int, int]]:
    return [(event["args"]["f_mode"], event["args"]["offset"]) for event in trace.events("probe")]


def test_kernel_probe_filter_keeps_the_expected_calls(guest: Tracer) -> None:
    trace = guest.json("-e", program("bpf/null_seeks.o"), SEEKER, 5)
    kept = seeks_kept(trace)
    assert [offset for _, offset in kept] == [0, 2, 4]
    assert all(mode & 3 == 1 and mode < 1 << 32 for mode, _ in kept)


@pytest.mark.x86_64
def test_kernel_sections_of_libbpf_run_only_for_the_target(guest: Tracer) -> None:
    trace = guest.json("-e", program("bpf/kernel.bpf.o"), *BESIDE_UNTRACED_COPY, 2)
    assert printed(trace) == ["offset 0", "offset 1"] * 2
    assert [args["value"] for _, args in variables(trace)] == [4] * 5


def test_user_probe_filter_gets_each_value_at_its_width(tracer: Tracer) -> None:
    trace = tracer.json("-e", program("bpf/fetches.bpf.o"), SEEKER, 3, "more",
                        cwd=Path(SEEKER).parent)
    assert printed(trace) == [
        *(f"{mode:x} {offset} 0" for mode in (0x80000001, 0x80000003) for offset in range(3)),
        "unreadable",
        "-3 -7 5 at 100", "-3 -7 5 at 200",
    ]
    assert seeks_kept(trace) == [(0x80000001, 0), (0x80000001, 2)]


@host
def test_greeting_comes_before_each_openat(tracer: Tracer) -> None:
    bodies = tracer.text("-e", f"openat,{EXAMPLES}/hello.c", "cat", "/etc/passwd").bodies()[:-1]
    assert set(bodies[::2]) == {"__bpf_stdout__:Hello, world"}
    assert all(body.startswith("openat(") for body in bodies[1::2])
    assert '"/etc/passwd"' in bodies[-1]


@host
def test_examples_that_count_and_print_replay_alike(tracer: Tracer) -> None:
    done = run([CALLTAP, "record", "-e", f"{EXAMPLES}/busiest.c,{EXAMPLES}/parents.c", "sh", "-c",
                f"{SEEKER} 1000; {SEEKER} 0; true"], cwd=tracer.directory)
    assert done.returncode == 0, done.stderr
    trace = tracer.json("-i", "calltap.data")
    assert printed(trace)[1:] == [f"sh started {SEEKER} with 1 arguments"] * 2
    counts = {args["key"]: args["value"] for _, args in variables(trace)}
    calls = tracer.json(SEEKER, 0).calls()
    assert counts["seeker"] == 2000 + 2 * (len(calls) - 1)


@host
def test_exit_hook_hides_calls_that_blocked(tracer: Tracer) -> None:
    script = "(sleep 0.3; printf 1234; sleep 0.3; printf 56) | dd bs=4 status=none"
    trace = tracer.text("-e", f"read,{EXAMPLES}/short_reads.c", "sh", "-c", script)
    reads = [line.body for line in trace.lines() if line.comm == "dd" and "(fd: 0" in line.body]
    assert len(reads) == 1 and reads[0].endswith('buf: "56", count: 4) = 2')
    assert any(body.startswith("global:full_reads(value: ") for body in trace.bodies())


@host
def test_tracepoint_that_is_also_named_is_filtered(tracer: Tracer) -> None:
    trace = tracer.json("-e", f"sched:sched_switch,{EXAMPLES}/blocking.c", "sleep", 0.01)
    states = [event["args"]["prev_state"] for event in trace.events("tracepoint")]
    assert states.count("S") == 1 and set(states) <= {"S", "D"}


@host
def test_lines_from_many_threads_all_arrive_in_order(tracer: Tracer) -> None:
    source = write(tracer, 'int syscall_enter(pwrite64)(struct syscall_enter_args *call)'
                           '{ printf("%lu", call->args[3]); return 0; }')
    trace = tracer.json("-m", "256K", "-e", f"pwrite64,{source}", program("load"), "flood", 8, 5000)
    threads = defaultdict(list)
    for event in trace.events():
        if event["type"] in ("print", "syscall"):
            threads[event["tid"]].append(event.get("text") or event["args"]["pos"])
    assert len(threads) == 8 and trace.stderr == ""
    for story in threads.values():
        assert len(story) == 10000 and story[::2] == [str(position) for position in story[1::2]]


@host
def test_printed_text_stays_one_harmless_line(tracer: Tracer) -> None:
    source = write(tracer, 'int syscall_enter(lseek)(void *call) { puts("a\\nb\\033[m\\xff");'
                           f'puts("{"x" * 600}"); return 0; }}')
    first, second = tracer.text("-e", source, SEEKER, 1).bodies()[:2]
    assert first == r"__bpf_stdout__:a\nb\33[m\377"
    assert second == "__bpf_stdout__:" + "x" * 508 + "..."


@host
def test_maps_print_by_type_even_after_the_last_event(tracer: Tracer) -> None:
    source = write(tracer, """
        #define MAP(kind, key_type) struct { __uint(type, BPF_MAP_TYPE_##kind); \\
            __uint(max_entries, 4); __type(key, key_type); __type(value, long); }
        MAP(HASH, int) signs SEC(".maps");
        MAP(ARRAY, int) slots SEC(".maps");
        MAP(PERCPU_ARRAY, int) each SEC(".maps");
        struct { enum { QUIET, BUSY } mood; char name[8]; } last = { QUIET, "none" };
        const volatile int constant = 7;
        int syscall_enter(lseek)(void *call)
        {
            int keys[] = { 256, -1, 2 };
            long value = constant;
            for (int i = 0; i < 3; i++)
                bpf_map_update_elem(&signs, &keys[i], &value, 0);
            bpf_map_update_elem(&slots, &keys[2], &value, 0);
            bpf_map_update_elem(&each, &keys[2], &value, 0);
            last.mood = BUSY;
            return 0;
        }""")
    cpu = min(os.sched_getaffinity(0))
    trace = tracer.text("--max-events", 1, "-e", f"lseek,{source}", "taskset", "-c", cpu, SEEKER, 2)
    assert trace.lines()[-1].time < 1000 * PATIENCE
    assert trace.bodies()[1:] == [
        *(f"map:signs(key: {key}, value: 7)" for key in (-1, 2, 256)),
        "map:slots(key: 2, value: 7)",
        f"map:each(key: 2, cpu: {cpu}, value: 7)",
        'global:last(value: { mood: BUSY, name: "none" })',
    ]


@host
def test_globals_come_before_a_summary(tracer: Tracer) -> None:
    text = tracer.text("-s", "-e", f"read,{EXAMPLES}/short_reads.c", SEEKER).text()
    assert text.index("global:short_reads(value: 0)") < text.index("Summary of events")


@host
def test_sections_of_libbpf_run_only_for_the_target(tracer: Tracer) -> None:
    source = write(tracer, f"""
        #include <bpf/usdt.bpf.h>
        int offsets, returns, calls;
        SEC("uprobe/{SEEKER}:seek") int BPF_KPROBE(on_seek, void *file, long offset)
        {{ offsets += offset; return 0; }}
        SEC("uretprobe/{SEEKER}:seek") int on_return(void *ctx) {{ returns++; return 0; }}
        SEC("tp/syscalls/sys_enter_lseek") int on_call(void *ctx) {{ calls++; return 0; }}""")
    tracer.spawn(SEEKER, 1 << 40)
    assert dict(variables(tracer.json("-e", source, SEEKER, 5))) == {
        "global:offsets": {"value": 20}, "global:returns": {"value": 10},
        "global:calls": {"value": 10},
    }


@host
def test_one_filter_takes_a_glob_of_functions_that_are_read_differently(tracer: Tracer) -> None:
    kinds = ["signed char", "int", "long"]
    (tracer.directory / "many.c").write_text(
        "".join(f"void fn{i}({kinds[i % 3]} a, short b) {{}}" for i in range(60))
        + "int main(void) {" + "".join(f"fn{i}(-1, {i});" for i in range(60)) + "}")
    assert run(["cc", "-g", "many.c", "-o", "many"], cwd=tracer.directory).returncode == 0
    source = write(tracer, 'long sum; SEC("exec=./many;fn* a b")'
                           'int f(void *c, int err, long a, long b) { sum += a; return b > 57; }')
    trace = tracer.json("-e", source, "./many")
    assert [event["name"] for event in trace.events("probe")] == ["probe:fn58", "probe:fn59"]
    assert variables(trace) == [("global:sum", {"value": -60})]


@host
@pytest.mark.x86_64
def test_hook_takes_32_bit_calls_by_name(tracer: Tracer) -> None:
    source = write(tracer, 'int syscall_exit(connect)(struct syscall_exit_args *call)'
                           '{ printf("%d %ld", call->args[0], call->result); return 0; }')
    trace = tracer.json("-e", source, program("calls-i386/multiplexed"))
    assert printed(trace) == [f"-1 {-errno.EBADF}"]
