"""The debug information of a guest's kernel."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from .cache import cached
from .catalog import GUESTS, Guest
from .debian import open_archive
from .kernel import boot_files
from .process import RigError, exit_with


def vmlinux(guest: Guest) -> Path:
    """Return the vmlinux, with DWARF, of the very kernel that the guest boots."""
    found = re.search(guest.kernel_release.encode(), (boot_files(guest) / "vmlinuz").read_bytes())
    if not found:
        raise RigError(f"the kernel of {guest.name} does not name its release")
    release = found[0].decode()
    return cached(f"debug-{guest.name}", release, lambda to: _fetch(guest, release, to)) / "vmlinux"


def _fetch(guest: Guest, release: str, entry: Path) -> None:
    member = f"./usr/lib/debug/boot/vmlinux-{release}"
    with (
        open_archive(guest.architecture.name, guest.suites) as archive,
        tempfile.TemporaryDirectory(dir=entry) as scratch,
    ):
        archive.extract(f"linux-image-{release}-dbg", member, Path(scratch))
        shutil.move(Path(scratch) / member, entry / "vmlinux")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/guest-vmlinux", description="Print the path of a guest's debug kernel."
    )
    parser.add_argument("name", choices=GUESTS)
    print(vmlinux(GUESTS[parser.parse_args().name]))
    return 0


if __name__ == "__main__":
    exit_with(main)
