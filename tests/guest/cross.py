"""Building the project for a foreign guest."""

import argparse
import shutil
import subprocess
from pathlib import Path

from .catalog import CHECKOUT, PORTS, Port
from .process import exit_with
from .sysroot import emulated, sysroot


def cross_file_text(port: Port, root: Path) -> str:
    cpu, triplet = port.architecture.cpu, port.architecture.triplet
    sections: dict[str, dict[str, str | list[str]]] = {
        "host_machine": {"system": "linux", "cpu_family": cpu, "cpu": cpu, "endian": port.endian},
        "binaries": {
            "c": ["clang", f"--target={triplet}", f"--sysroot={root}"],
            "c_ld": port.linker,
            "ar": "llvm-ar",
            "strip": "llvm-strip",
            "pkgconfig": "pkg-config",
            "exe_wrapper": emulated(port, root),
            # For BPF objects, whose target has no asm/ headers of its own.
            "clang": ["clang", f"--sysroot={root}", f"-idirafter{root}/usr/include/{triplet}"],
        },
        "properties": {
            "sys_root": str(root),
            "pkg_config_libdir": [
                f"{root}/usr/lib/{triplet}/pkgconfig",
                f"{root}/usr/share/pkgconfig",
            ],
        },
    }
    if port.endian == "big":
        # An older bpftool opens only objects of its own byte order.
        sections["binaries"]["bpftool"] = emulated(port, root, root / "usr/sbin/bpftool")
    return "\n".join(
        f"[{title}]\n" + "".join(f"{name} = {value!r}\n" for name, value in entries.items())
        for title, entries in sections.items()
    )


def build(port: Port) -> int:
    directory = port.build_directory
    cross_file = directory / "cross.ini"
    text = cross_file_text(port, sysroot(port))
    configured = (directory / "build.ninja").exists() and cross_file.exists()
    # Meson reads a cross file only when it first sets a directory up.
    if not configured or cross_file.read_text() != text:
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir()
        cross_file.write_text(text)
        status = subprocess.call(["meson", "setup", f"--cross-file={cross_file}", directory],
                                 cwd=CHECKOUT)
        if status != 0:
            return status
    return subprocess.call(["meson", "compile", "-C", directory])


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/cross-build", description="Build the project into build-ARCHITECTURE."
    )
    parser.add_argument("architecture", choices=PORTS)
    return build(PORTS[parser.parse_args().architecture])


if __name__ == "__main__":
    exit_with(main)
