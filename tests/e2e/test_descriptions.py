"""The descriptions agree with the kernel's UAPI headers, on every ABI."""
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import BUILD, ROOT, run

pytestmark = [pytest.mark.host, pytest.mark.all_only]

TRIPLETS = {
    "x86_64": "x86_64-linux-gnu",
    "i386": "i386-linux-gnu",
    "arm64": "aarch64-linux-gnu",
    "s390x": "s390x-linux-gnu",
}
LEAST_COMPARED = {"constant": 6800, "struct": 190, "field": 1200}
FIRST_PSEUDO_NUMBER = 512
# Variants, of which another header picks the right one.
NOT_INCLUDED = re.compile(r"asm-generic/|linux/byteorder/|asm/(unistd|posix_types)_")
# What the headers expect of a C library, and of Xen.
PRELUDE = """
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <linux/time.h>
typedef int pid_t;
typedef long time_t;
typedef uint16_t domid_t;
typedef unsigned long xen_pfn_t;
struct sockaddr { unsigned short sa_family; char sa_data[14]; };
/* A 32-bit constant may be signed on one side only. */
#define SAME(theirs, ours) ((uint64_t)(theirs) == ours || \\
    (sizeof(theirs) == 4 && ((uint32_t)(theirs) == ours || (uint64_t)(int32_t)(theirs) == ours)))
"""


@dataclass
class Claim:
    kind: str
    subject: str
    condition: str


@pytest.fixture(scope="module")
def headers() -> Path:
    fetch = subprocess.run([ROOT / "scripts/guest-headers"], stdout=subprocess.PIPE, check=True)
    return Path(fetch.stdout.decode().strip())


@pytest.fixture(scope="module")
def portable_headers(headers: Path) -> list[str]:
    names = (str(path.relative_to(headers)) for path in headers.rglob("*.h"))
    return sorted((name for name in names if "-linux-" not in name),
                  key=lambda name: (not name.startswith("linux/"), name.count("/"), name))


@pytest.fixture(scope="module")
def empty_libc(headers: Path, portable_headers: list[str],
               tmp_path_factory: pytest.TempPathFactory) -> Path:
    """An empty file for all that is included, since clang stops at a header that is missing."""
    directory = tmp_path_factory.mktemp("libc")
    for header in portable_headers:
        text = (headers / header).read_text(errors="replace")
        for name in re.findall(r"^\s*#\s*include\s*<(.+?)>", text, re.M):
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).touch()
    return directory


def dump(abi: str) -> list[list[str]]:
    done = run([BUILD / "tests/dump_descriptions", abi], check=True)
    return [line.split() for line in done.stdout.splitlines()]


def clang(abi: str, headers: Path, source: str,
          *options: str) -> "subprocess.CompletedProcess[str]":
    return run(["clang", f"--target={TRIPLETS[abi]}", "-nostdlibinc", f"-I{headers}",
                f"-I{headers / TRIPLETS[abi]}", *options, "-xc", "-"], input=source)


def field_claim(tag: str, name: str, offset: str, size: str) -> Claim:
    condition = f"offsetof(struct {tag}, {name}) == {offset}"
    # A flexible array has no size.
    if int(size):
        condition += f" && sizeof(((struct {tag} *)0)->{name}) == {size}"
    return Claim("field", f"{tag}.{name}", condition)


def claims_of(abi: str) -> Iterator[Claim]:
    for kind, name, *rest in dump(abi):
        if kind == "constant":
            yield Claim(kind, name, f"SAME({name}, {rest[0]}ULL)")
        elif kind == "struct":
            yield Claim(kind, name, f"sizeof(struct {name}) == {rest[0]}")
        # C cannot take the offset of a bit-field.
        elif kind == "field" and rest[-1] == "0":
            yield field_claim(name, *rest[:3])


def failed_assertions(diagnostics: str) -> set[int]:
    return {int(line) for line in re.findall(
        r"^claims:(\d+):\d+: error: static.assert(?:ion)? failed", diagnostics, re.M)}


@pytest.mark.parametrize("abi", TRIPLETS)
def test_constants_and_layouts(abi: str, headers: Path, portable_headers: list[str],
                               empty_libc: Path) -> None:
    """
    The headers do not all compile together, and lack some of our names. So each claim is asserted
    and then denied: if neither fails, clang could not judge it.
    """
    own = sorted(f"asm/{path.name}" for path in (headers / TRIPLETS[abi] / "asm").glob("*.h"))
    claims = list(claims_of(abi))
    source = "\n".join([
        PRELUDE,
        *(f"#include <{name}>" for name in own + portable_headers if not NOT_INCLUDED.match(name)),
        '#line 1 "claims"',
        *(f'_Static_assert({sign}({claim.condition}), "");'
          for claim in claims for sign in ("", "!")),
    ])
    failed = failed_assertions(clang(
        abi, headers, source, f"-idirafter{empty_libc}", "-ffreestanding", "-fsyntax-only", "-w",
        "-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking",
    ).stderr)
    wrong = {claim.condition for index, claim in enumerate(claims) if 2 * index + 1 in failed}
    right = {(claim.kind, claim.subject)
             for index, claim in enumerate(claims) if 2 * index + 2 in failed}
    compared = Counter(kind for kind, _ in right)
    assert not wrong, "\n".join(sorted(wrong))
    assert all(compared[kind] >= least for kind, least in LEAST_COMPARED.items()), compared


@pytest.mark.parametrize("abi", TRIPLETS)
def test_syscall_numbers(abi: str, headers: Path) -> None:
    macros = clang(abi, headers, "#include <asm/unistd.h>", "-E", "-dM").stdout
    theirs = {name: int(number) for name, number in re.findall(r"__NR_(\w+) (\d+)$", macros, re.M)}
    ours = {row[2]: int(row[1]) for row in dump(abi)
            if row[0] == "syscall" and int(row[1]) < FIRST_PSEUDO_NUMBER}
    assert len(theirs) > 300
    assert ours == theirs
