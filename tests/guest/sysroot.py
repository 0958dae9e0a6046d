"""A foreign architecture's Debian tree, to compile against and to boot into."""

import os
import shutil
from pathlib import Path

from .cache import cached
from .catalog import Port
from .debian import open_archive
from .process import run

SUITE = "bookworm"
LIBRARIES = (
    "libbpf-dev", "libc6-dev", "libcap-dev", "libcapstone-dev", "libcmocka-dev", "libdw-dev",
    "libgcc-12-dev", "libiberty-dev", "libtraceevent-dev", "libzstd-dev", "uthash-dev",
)
PROGRAMS = (
    "base-passwd", "bash", "bpftool", "coreutils", "dash", "diffutils", "findutils", "grep",
    "libc-bin", "mount", "procps", "python3", "python3-pytest", "sed", "util-linux",
)
MOUNT_POINTS = ("dev", "proc", "run", "sys", "tmp", "var/tmp")
# Bulky, and of no use to a test.
PYTHON_LEFT_UNCOMPILED = r"/(distutils|lib2to3|pydoc_data|test)/"


def sysroot(port: Port) -> Path:
    name = f"root-{port.architecture.name}"
    return cached(name, (SUITE, LIBRARIES, PROGRAMS), lambda root: _fill(port, root))


def emulated(port: Port, root: Path, *program: str | Path) -> list[str]:
    """The command line that runs a foreign program on the host."""
    return [f"qemu-{port.architecture.cpu}", "-L", str(root), *map(str, program)]


def _fill(port: Port, root: Path) -> None:
    for name in ("bin", "lib", "sbin"):
        (root / "usr" / name).mkdir(parents=True)
        (root / name).symlink_to(f"usr/{name}")
    with open_archive(port.architecture.name, [SUITE]) as archive:
        archive.unpack(archive.with_dependencies(LIBRARIES + PROGRAMS), root)
    _make_links_relative(root)
    _configure(port, root)


def _make_links_relative(root: Path) -> None:
    # The linker and qemu-user would follow an absolute link into the host's files.
    for link in [path for path in root.rglob("*") if path.is_symlink()]:
        target = link.readlink()
        if target.is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / target.relative_to("/"), link.parent))


def _configure(port: Port, root: Path) -> None:
    """Do the part of the packages' installation scripts that tests depend on."""
    for name in (*MOUNT_POINTS, "root"):
        (root / name).mkdir(parents=True, exist_ok=True)
    for name in ("passwd", "group"):
        shutil.copy(root / f"usr/share/base-passwd/{name}.master", root / "etc" / name)
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n::1 localhost\n")
    run(*emulated(port, root, root / "usr/sbin/ldconfig", "-X", "-r", root))
    # The guest cannot write bytecode to its root, and would compile pytest at every start.
    python = emulated(port, root, root / "usr/bin/python3", "-I")
    libraries = root.glob("usr/lib/python3*")
    run(*python, "-m", "compileall", "-q", "-x", PYTHON_LEFT_UNCOMPILED, *libraries)
