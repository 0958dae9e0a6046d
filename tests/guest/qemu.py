"""Booting a guest and following it to its end."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .catalog import CHECKOUT, Guest
from .debug_kernel import vmlinux
from .initramfs import write_initramfs
from .kernel import boot_files
from .process import RigError
from .sysroot import sysroot

# An oops must fail the run even if the command survives it. The last two only save time.
KERNEL_OPTIONS = "panic=-1 oops=panic loglevel=5 mitigations=off cryptomgr.notests"
CONSOLE_TAIL_LINES = 60
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mib: int
    cpus: int


def run_in_guest(guest: Guest, command: Sequence[str], limits: Limits, scratch: Path) -> int:
    """Stream the command's output and return its exit status."""
    boot = boot_files(guest)
    results, console, initramfs = scratch / "results", scratch / "console", scratch / "initramfs"
    results.mkdir()
    write_initramfs(guest, boot / "initramfs", command, initramfs)
    qemu = [
        *_machine(guest, limits),
        *("-kernel", str(boot / "vmlinuz"), "-initrd", str(initramfs)),
        *_share(guest, "root", _root(guest), readonly=True),
        *_share(guest, "checkout", CHECKOUT, readonly=True),
        *_share(guest, "results", results, readonly=False),
    ]
    if guest.has_vmlinux and os.environ.get("CALLTAP_TEST_ALL") == "1":
        qemu += _share(guest, "debug", vmlinux(guest).parent, readonly=True)
    in_time = _follow(qemu, results, console, limits.seconds)
    if in_time and (results / "status").exists():
        return int((results / "status").read_text())

    reason = "stopped before its command ended" if in_time else f"ran over {limits.seconds:g} s"
    tail = console.read_text(errors="replace").splitlines()[-CONSOLE_TAIL_LINES:]
    raise RigError("\n".join([f"{guest.name} {reason}; the end of its console follows", *tail]))


def _root(guest: Guest) -> Path:
    if guest.port is None:
        return Path("/")
    root = sysroot(guest.port)
    # The guest cannot make a mount point in its read-only root.
    (root / CHECKOUT.relative_to("/")).mkdir(parents=True, exist_ok=True)
    return root


def _machine(guest: Guest, limits: Limits) -> list[str]:
    architecture = guest.architecture
    # x86 patches its kernel while the other CPU runs. With a thread for each, that CPU can go on
    # running a breakpoint that is gone, and the guest then hangs or dies.
    accelerator = "tcg,thread=single" if architecture.cpu == "x86_64" else "tcg"
    return [
        f"qemu-system-{architecture.cpu}",
        *architecture.machine_options,
        *("-accel", accelerator, "-smp", str(limits.cpus), "-m", str(limits.memory_mib)),
        *("-nodefaults", "-nic", "none", "-display", "none", "-serial", "stdio", "-no-reboot"),
        *("-device", f"virtio-rng-{architecture.virtio_bus}"),
        *("-append", f"console={architecture.console} {KERNEL_OPTIONS}"),
    ]


def _share(guest: Guest, tag: str, directory: Path, readonly: bool) -> list[str]:
    path = str(directory).replace(",", ",,")
    access = f"security_model=none,multidevs=remap,readonly={'on' if readonly else 'off'}"
    return [
        *("-fsdev", f"local,id={tag},path={path},{access}"),
        *("-device", f"virtio-9p-{guest.architecture.virtio_bus},fsdev={tag},mount_tag={tag}"),
    ]


def _follow(command: list[str], results: Path, console: Path, seconds: float) -> bool:
    """Run QEMU while passing on the guest's output. Return whether it ended in time."""
    deadline = time.monotonic() + seconds
    with (
        open(console, "wb") as log,
        open(results / "stdout", "w+b") as stdout,
        open(results / "stderr", "w+b") as stderr,
        # QEMU must not outlive us, even if we are killed outright.
        subprocess.Popen(
            ["setpriv", "--pdeathsig", "KILL", *command],
            stdin=subprocess.DEVNULL, stdout=log, stderr=log,
        ) as qemu,
    ):
        try:
            while True:
                ended = qemu.poll() is not None
                for source, sink in ((stdout, sys.stdout), (stderr, sys.stderr)):
                    shutil.copyfileobj(source, sink.buffer)
                    sink.flush()
                if ended or time.monotonic() > deadline:
                    return ended
                time.sleep(POLL_SECONDS)
        finally:
            qemu.kill()
