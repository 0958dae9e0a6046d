"""The user's BPF programs, as they run. Those that guests run are compiled by Meson."""
from harness import Trace, Tracer, program

SEEKER = program("bpf/seeker")


def printed(trace: Trace) -> list[str]:
    return [event["text"] for event in trace.events("print")]


def variables(trace: Trace) -> list[tuple[str, object]]:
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
