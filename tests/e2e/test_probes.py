"""Probes in programs and libraries of every kind."""
import os
import re
import shutil
from pathlib import Path

import pytest

from harness import CALLTAP, Argument, Tracer, program, read_line, run
from probing import SOURCES, ask, build, hits, marked, options, probe, refusal

pytestmark = pytest.mark.host

PROBED = program("probed/probed-O2")
LEVELS = pytest.mark.parametrize("level", ["-O0", "-O2"])
COMPILERS = pytest.mark.parametrize("compiler", ["gcc", "clang"])


def succeed(*command: Argument) -> None:
    done = run(command)
    assert done.returncode == 0, done.stderr


def split_off_debug_file(binary: Path, debug_file: Path, *flags: str) -> None:
    debug_file.parent.mkdir(parents=True, exist_ok=True)
    succeed("objcopy", "--only-keep-debug", binary, debug_file)
    succeed("objcopy", "--strip-all", *flags, binary)


def test_text_and_the_order_among_syscalls(tracer: Tracer) -> None:
    trace = tracer.text("-e", "execve,exit_group", "-x", PROBED,
                        *options("mixed", "wait_for *limit", "wait_for%return"), PROBED)
    bodies = trace.bodies()
    assert bodies[0].startswith("execve(")
    assert bodies[1:5] == [
        "probe:mixed(ratio: <unavailable>, n: -4, couple: { a: 10, b: -11 })",
        "probe:wait_for(limit: { tv_sec: 5, tv_usec: 6 })",
        "probe:wait_for__return(retval: 5)",
        "exit_group(error_code: 0) = ?",
    ]


def test_a_struct_prints_as_in_a_syscall(tracer: Tracer, tmp_path: Path) -> None:
    binary = build(tmp_path / "kernel_calls", "gcc", "kernel_calls.c")
    trace = tracer.json("-e", "perf_event_open", "-x", binary, "--probe",
                        "main;syscall* attributes", binary)
    [(_, hit)], [call] = hits(trace), trace.calls()
    assert hit["attributes"] == call["args"]["attr_uptr"]
    assert hit["attributes"]["config"] == "PERF_COUNT_SW_TASK_CLOCK"


def test_a_glob_probes_each_function_with_its_own_parameters(tracer: Tracer) -> None:
    found = probe(tracer, PROBED, "m[ai][kx]*")
    assert [(name, list(arguments)) for name, arguments in found] == [
        ("mixed", ["ratio", "n", "couple"]), ("make_couple", ["a"])]


def test_a_line_that_shares_its_address(tracer: Tracer, tmp_path: Path) -> None:
    binary = build(tmp_path / "probed", "gcc", "probed.c", "-O2")
    line = marked("probed.c", "copied")
    trace = tracer.json("-x", binary, "--probe", f"{line} value", binary)
    assert hits(trace) == [("shared", {"value": 12})]
    assert re.fullmatch(rf"calltap: {line} shares its address with line \d+: .* at shared\+0x0\n",
                        trace.stderr)


@COMPILERS
@LEVELS
def test_each_turn_of_an_unrolled_loop(tracer: Tracer, tmp_path: Path, compiler: str,
                                       level: str) -> None:
    binary = build(tmp_path / "repeated", compiler, "repeated.c", level)
    assert len(probe(tracer, binary, marked("repeated.c", "turn"))) == 7
    assert len(probe(tracer, binary, marked("repeated.c", "peeled"))) == 4


@LEVELS
def test_a_register_parameter_and_calls_inlined_in_a_loop(tracer: Tracer, tmp_path: Path,
                                                          level: str) -> None:
    binary = build(tmp_path / "repeated", "gcc", "repeated.c", level)
    entry, *stores = probe(tracer, binary, "kept", "store")
    assert entry == ("kept", {"first": 7})
    assert len(stores) == 3
    assert all(hit["value"] in (value, None) for value, (_, hit) in enumerate(stores, 7))


@COMPILERS
@LEVELS
def test_hits_are_exact_or_said_not_to_be(tracer: Tracer, tmp_path: Path, compiler: str,
                                          level: str) -> None:
    binary = build(tmp_path / "repeated", compiler, "repeated.c", level)
    for spec, count, doubt in [
        ("width", 1, "one function of 'width' and 'height'"),
        ("store", 3, "not all turns show"),
        (marked("repeated.c", "counted"), 21, "not all turns show"),
        (marked("repeated.c", "once"), 1, "to be sure"),
    ]:
        trace = tracer.json("-x", binary, "--probe", spec, binary)
        assert (len(hits(trace)) == count) != (doubt in trace.stderr), (spec, trace.stderr)


def test_children_are_followed_and_other_copies_are_not(tracer: Tracer) -> None:
    assert read_line(tracer.spawn(PROBED, "busy")) == "running"
    trace = tracer.json("-x", PROBED, "--probe", "shared", PROBED, "children")
    assert hits(trace) == [("shared", {"value": number}) for number in range(20)]


def test_no_hit_is_lost(tracer: Tracer) -> None:
    trace = tracer.json("-x", PROBED, "--probe", "handle *req", PROBED, "repeat", 20000)
    assert [hit["req"]["id"] for _, hit in hits(trace)] == list(range(1, 20001))


@COMPILERS
@LEVELS
def test_a_stripped_library_loaded_by_dlopen(tracer: Tracer, tmp_path: Path, compiler: str,
                                             level: str) -> None:
    host = build(tmp_path / "host", compiler, "plugin.c", "-DHOST")
    library = build(tmp_path / "plugin.so", compiler, "plugin.c", level, "-shared", "-fPIC")
    debug_file = tmp_path / ".debug/plugin.debug"
    split_off_debug_file(library, debug_file, f"--add-gnu-debuglink={debug_file}")

    trace = tracer.json("-x", library, *options("work input calls", "finish calls", "finish%return",
                                                marked("plugin.c", "doubled") + " doubled"),
                        host, library)
    assert hits(trace) == [("work", {"input": 20, "calls": 5}), ("work", {"doubled": 40}),
                           ("finish", {"calls": 40}), ("finish__return", {"retval": 41})]


def test_a_debug_file_of_another_build_is_refused(tracer: Tracer, tmp_path: Path) -> None:
    library = build(tmp_path / "plugin.so", "gcc", "plugin.c", "-shared", "-fPIC")
    debug_file = tmp_path / "plugin.debug"
    split_off_debug_file(library, debug_file, f"--add-gnu-debuglink={debug_file}")
    build(debug_file, "gcc", "plugin.c", "-shared", "-fPIC", "-O1")
    assert "plugin.debug' is from another build" in refusal(tracer, "-x", library, "--probe",
                                                            "work input")


def test_a_stripped_binary_is_probed_by_symbol(tracer: Tracer, tmp_path: Path) -> None:
    binary = build(tmp_path / "probed", "gcc", "probed.c", "-O2", "-rdynamic", "-s")
    assert probe(tracer, binary, "handle $arg2:s32 name=+0(+8($arg1)):string @one",
                 "handle%return $retval:s32") == [
        ("handle", {"arg2": 3, "name": "hello", "one": 1}), ("handle__return", {"retval": 10})]
    assert "build it with -g" in refusal(tracer, "-x", binary, "--probe", "handle req")


def build_id(binary: Path) -> str:
    return re.findall(r"Build ID: (\w+)", run(["readelf", "-n", binary]).stdout)[0]


def test_a_binary_and_its_debug_file_in_a_container(tracer: Tracer, tmp_path: Path) -> None:
    binary = build(tmp_path / "probed", "gcc", "probed.c", "-O2", "-Wl,--build-id")
    name, inside = build_id(binary), tmp_path / "inside"
    split_off_debug_file(binary, tmp_path / f"lib/debug/.build-id/{name[:2]}/{name[2:]}.debug")
    inside.mkdir()
    script = (f"mount -t tmpfs none {inside} && cp {binary} {inside} && "
              f"mount -t overlay none -o lowerdir={tmp_path}/lib:/usr/lib /usr/lib && "
              f"exec {inside}/probed busy")
    process = tracer.spawn("unshare", "--mount", "sh", "-c", script)
    assert read_line(process) == "running"

    trace = tracer.json("-p", process.pid, "-x", inside / "probed", "--probe", "shared value",
                        "--max-events", 1)
    assert hits(trace) == [("shared", {"value": -1})]


def test_debuginfod(tmp_path: Path) -> None:
    binary = build(tmp_path / "probed", "gcc", "probed.c", "-Wl,--build-id")
    split_off_debug_file(binary, tmp_path / f"server/buildid/{build_id(binary)}/debuginfo")
    environment = {**os.environ, "DEBUGINFOD_URLS": f"file://{tmp_path}/server",
                   "DEBUGINFOD_CACHE_PATH": str(tmp_path / "cache")}
    assert "struct request *" in ask("-x", binary, "-V", "handle", env=environment)


def test_an_ifunc_of_libc(tracer: Tracer, tmp_path: Path) -> None:
    """In a copy of the library, which no other process on the machine runs."""
    original = re.findall(r"libc\.so\.6 => (\S+)", run(["ldd", PROBED]).stdout)[0]
    library = shutil.copy(original, tmp_path)
    trace = tracer.json("-x", library, "--probe", "memcmp size=$arg3:u64", PROBED,
                        env={**os.environ, "LD_LIBRARY_PATH": str(tmp_path)})
    assert hits(trace).count(("memcmp", {"size": 4321})) == 1


@pytest.mark.x86_64
@COMPILERS
@LEVELS
def test_a_marker_and_a_programs_own_ifunc(tracer: Tracer, tmp_path: Path, compiler: str,
                                           level: str) -> None:
    binary = build(tmp_path / "unusual", compiler, "unusual.c", level)
    assert probe(tracer, binary, "%sdt_shop:sold arg1 arg2:string arg3 arg4", "negate") == [
        ("sold", {"arg1": -3, "arg2": "pear", "arg3": 12, "arg4": 7}), ("negate", {"value": 1})]


@pytest.mark.x86_64
def test_instructions_that_cannot_be_probed(tracer: Tracer, tmp_path: Path) -> None:
    binary = build(tmp_path / "unusual", "gcc", "unusual.c")

    def reason(spec: str) -> str:
        return refusal(tracer, "-x", binary, "--probe", spec)

    assert "inside an instruction; use +0 or +0xa" in reason("odd_wide+3")
    assert "only 0xb bytes long" in reason("odd_wide+11")
    assert "cannot probe that kind of instruction" in reason("odd_locked")
    assert "AVX instruction" in reason("odd_store")
    trace = tracer.json("-x", binary, "--probe", "odd_* %di", binary)
    assert hits(trace) == [("odd_wide", {"di": 9})]
    assert re.findall(r"leaving out \S*(odd_[a-z]+)", trace.stderr) == ["odd_store", "odd_locked"]


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@LEVELS
def test_cplusplus_names_and_a_return_across_a_throw(tracer: Tracer, tmp_path: Path, compiler: str,
                                                     level: str) -> None:
    binary = build(tmp_path / "throwing", compiler, "throwing.cpp", level)
    trace = tracer.json("-x", binary, *options(
        "shop::Cart::add(int) *this price", "add(int)%return", "Cart::add(int, char) count",
        "larger", "own extra"), binary)
    assert trace.stdout == "caught\n"
    found = hits(trace)
    assert found[:4] == [
        ("shop::Cart::add", {"this": {"id": 4, "total": 0}, "price": 5}),
        ("shop::Cart::add__return", {"retval": 5}),
        ("shop::Cart::add", {"count": 3}),
        ("shop::Cart::add", {"this": {"id": 4, "total": 11}, "price": -1}),
    ]
    rest = dict(found[4:])
    assert len(found) == 6 and rest["shop::own"] == {"extra": 6}
    assert rest["shop::larger<long>"] in ({"a": 8, "b": 9}, {"a": None, "b": 9})


def test_go_runs_as_untraced(tracer: Tracer, tmp_path: Path) -> None:
    binary = tmp_path / "growing"
    succeed("go", "build", "-o", binary, SOURCES / "growing.go")
    trace = tracer.json("-x", binary, *options("main.descend", "main.descend%return"), binary)
    assert trace.stdout == "300\n"
    assert hits(trace) == [
        *(("main.descend", {"depth": depth}) for depth in range(300, -1, -1)),
        *(("main.descend__return", {"retval": result}) for result in range(301)),
    ]


@pytest.mark.parametrize("flags", ["", "-N -l"])
def test_go_structs_and_results(tracer: Tracer, tmp_path: Path, flags: str) -> None:
    binary = tmp_path / "growing"
    succeed("go", "build", "-gcflags", flags, "-o", binary, SOURCES / "growing.go")
    assert probe(tracer, binary, "main.take", "main.take%return", "main.nothing%return") == [
        ("main.take", {"p": {"Ok": 1, "N": 10, "Small": -3, "M": 20}}),
        ("main.take__return", {"retval": {"r0": -30, "r1": None, "r2": 1}}),
        ("main.nothing__return", {}),
    ]


@pytest.mark.x86_64
@COMPILERS
@LEVELS
def test_departures_from_the_convention(tracer: Tracer, tmp_path: Path, compiler: str,
                                        level: str) -> None:
    binary = build(tmp_path / "departing", compiler, "departing.c", level)
    found = dict(probe(tracer, binary, "ignored%return", "bare%return", "bare", "used%return",
                       "halved%return", "foreign"))
    assert list(found)[1:3] == ["bare", "bare__return"]
    # Optimizing, clang does not say where the one on the stack is.
    last = found["foreign"].pop("e")
    assert last == 5 or (last, compiler, level) == (None, "clang", "-O2")
    assert found["foreign"] == {"a": 1, "b": 2, "c": 3, "d": 4}
    assert found["used__return"] == {"retval": 42}
    for name, result in ("ignored__return", 1234), ("halved__return", {"a": 111, "b": 7}):
        assert found[name]["retval"] in ([result] if level == "-O0" else [result, None])


def test_a_librarys_variable_has_its_declared_type(tracer: Tracer, tmp_path: Path) -> None:
    binary = build(tmp_path / "departing", "gcc", "departing.c")
    assert probe(tracer, binary, "main name=program_invocation_short_name") == [
        ("main", {"name": "departing"})
    ]


@pytest.mark.parametrize("typed", [
    "shop::Cart::operator()", "Cart::operator()(int) const", "operator()(int)",
    "shop::(anonymous namespace)::hidden(int)", "shop::hidden",
])
def test_cplusplus_names_as_tools_print_them(tracer: Tracer, tmp_path: Path, typed: str) -> None:
    binary = build(tmp_path / "throwing", "g++", "throwing.cpp")
    assert probe(tracer, binary, f"found={typed} share") == [("found", {"share": 2})]


def test_a_recording_replays_its_probes(tracer: Tracer, tmp_path: Path) -> None:
    recording = tmp_path / "data"
    succeed(CALLTAP, "record", "-o", recording, "-x", PROBED, "--probe", "mixed", PROBED)
    assert hits(tracer.json("-i", recording)) == probe(tracer, PROBED, "mixed") != []
