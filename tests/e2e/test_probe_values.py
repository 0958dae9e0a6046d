"""Probes show the right values, whatever the machine, the compiler and the optimization."""
import re
from pathlib import Path

import pytest

from harness import CALLTAP, GUEST, Tracer, program, run
from probing import Hit, build, marked, probe, refusal

NARROW = {"tiny": -3, "byte": 200, "half": -300, "unsigned_half": 60000, "word": -70000,
          "low": 5, "negative": -7, "wide": 100000, "flag": 1}
BUILDS = ["gcc -O0", "gcc -O2", "clang -O0", "clang -O2", "gcc -O2 -gdwarf-4 -no-pie",
          "clang -O2 -gdwarf-4", "gcc -O2 -gsplit-dwarf", "clang -O2 -gsplit-dwarf",
          "gcc -O2 -flto"]


@pytest.fixture(scope="module", params=["-O0", "-O2"] if GUEST else BUILDS)
def probed(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    if GUEST:
        return Path(program("probed/probed" + request.param))
    compiler, *flags = request.param.split()
    return build(tmp_path_factory.mktemp("probed") / "probed", compiler, "probed.c", *flags)


def named(found: list[Hit], name: str) -> list[dict[str, object]]:
    return [arguments for each, arguments in found if each == name]


def assert_right_or_absent(found: list[dict[str, object]], name: str, values: list[int]) -> None:
    assert len(found) == len(values)
    assert all(hit[name] in (value, None) for hit, value in zip(found, values))
    assert any(hit[name] is not None for hit in found)


def test_values(tracer: Tracer, probed: Path) -> None:
    """All in one trace, since starting one is what takes time in a guest."""
    found = probe(
        tracer, probed,
        "handle *req n settings",
        "members=handle " + " ".join(f"req->narrow.{name}" for name in NARROW),
        "chains=handle req->next->id req->pair[1] req->next->next->id req->state req->name[1]",
        "casts=handle a=req->narrow.word:u8 b=req->narrow.tiny:s64 c=req->name:u8[2] "
        "d=((struct request *)$arg1)->id e=+0($arg1):s32 f=req->label:string",
        f"line={marked('probed.c', 'summed')} total",
        "pattern=handle;sink=req->*; total",
        "handle%return", "make_couple%return", "forward%return",
        "mixed", "many", "addressed", "wait_for *limit",
        "twice", f"raised={marked('probed.c', 'raised')} value", "cloned scale",
    )

    [handle] = named(found, "handle")
    request = handle.pop("req")
    assert isinstance(request, dict) and request.pop("next").startswith("0x")
    assert request == {"id": 7, "name": "hello", "state": "READY", "narrow": NARROW,
                       "pair": [1, -2], "label": "tag", "bits": 0x3fc00000, "ratio": 1.5}
    assert handle == {"n": 3, "settings": {"count": 41, "word": "static"}}
    assert named(found, "members") == [NARROW]
    assert named(found, "chains") == [
        {"id": 8, "pair": -2, "id_2": None, "state": "READY", "name": ord("e")}
    ]
    assert named(found, "casts") == [
        {"a": -70000 & 0xff, "b": -3, "c": list(b"he"), "d": 7, "e": 7, "f": "tag"}
    ]
    assert named(found, "line") == named(found, "pattern") == [{"total": 10}]

    assert named(found, "handle__return") == [{"retval": 10}]
    assert named(found, "forward__return") == [{"retval": ord("A")}]
    [couple] = named(found, "make_couple__return")
    # s390x returns it in memory, and does not say where.
    assert couple["retval"] == (None if GUEST == "s390x" else {"a": 6, "b": -6})

    [mixed] = named(found, "mixed")
    assert mixed.pop("ratio") in (2.5, None)
    assert mixed == {"n": -4, "couple": {"a": 10, "b": -11}}
    [many] = named(found, "many")
    passed = {**dict(zip("abcdefgh", range(1, 9))), "i": -9, "large": {"values": [1, 2, 3, 4]},
              "j": -10}
    # For those machines, clang does not say where an optimized function's last arguments are.
    if GUEST in ("arm64", "s390x") and probed.name.endswith("-O2"):
        passed.update({name: None for name in list(passed)[5:] if many[name] is None})
    assert many == passed
    assert named(found, "addressed") == [{"value": 77}]
    assert named(found, "wait_for") == [{"limit": {"tv_sec": 5, "tv_usec": 6}}]

    assert_right_or_absent(named(found, "twice"), "value", [1, 2, 3])
    assert_right_or_absent(named(found, "raised"), "value", [101, 102, 103])
    assert_right_or_absent(named(found, "cloned"), "scale", [9, 9])


@pytest.mark.s390x
@pytest.mark.parametrize("function, branch_size", [("forward", 6), ("shared", 2)])
def test_emulated_branch_is_refused(tracer: Tracer, function: str, branch_size: int) -> None:
    def reason(offset: int) -> str:
        return refusal(tracer, "-x", program("probed/probed-O2"), "--probe", f"{function}+{offset}")

    [size] = re.findall(r"only (0x\w+) bytes long", reason(4096))
    assert "it begins with a branch" in reason(int(size, 16) - branch_size)


@pytest.mark.host
def test_floating_point_and_absent_values(tracer: Tracer) -> None:
    binary = build(tracer.directory / "probed", "gcc", "probed.c", "-O0")
    options = ["-x", str(binary), "--probe", "handle *req lost=+0(+0($arg2)):s32"]
    trace = tracer.text("--format", "strace", *options, binary)
    assert re.search(r" probe:handle\(.*ratio=1\.5, .*, lost=<unreadable>\)\n", trace.text())
    done = run([CALLTAP, *options, "--filter", "req.ratio > 1", binary])
    assert done.returncode == 2 and "ratio is a floating-point number" in done.stderr
