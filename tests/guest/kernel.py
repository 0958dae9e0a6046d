"""What a guest boots from: a kernel, the modules that reach its root, and busybox."""

import lzma
import re
import shutil
import tempfile
from pathlib import Path

from .cache import cached
from .catalog import Guest
from .debian import Archive, open_archive
from .process import RigError, note

# Those that a kernel has built in are passed over.
MODULES = ("virtio_pci", "virtio_rng", "9pnet_virtio", "9p")


def boot_files(guest: Guest) -> Path:
    """Return a directory with `vmlinuz`, and the fixed part of the initramfs in `initramfs`."""
    recipe = (guest.suites, guest.kernel_release, MODULES)
    return cached(f"kernel-{guest.name}", recipe, lambda entry: _fetch(guest, entry))


def _fetch(guest: Guest, entry: Path) -> None:
    with (
        open_archive(guest.architecture.name, guest.suites) as archive,
        tempfile.TemporaryDirectory(dir=entry) as scratch,
    ):
        tree = Path(scratch)
        _unpack_newest_kernel(guest, archive, tree)
        archive.unpack(["busybox-static"], tree)
        shutil.copy(next(tree.rglob("vmlinuz*")), entry / "vmlinuz")
        (entry / "initramfs/modules").mkdir(parents=True)
        shutil.copy(next(tree.glob("**/bin/busybox")), entry / "initramfs")
        for position, (name, image) in enumerate(_modules_in_load_order(tree).items()):
            (entry / f"initramfs/modules/{position:02}-{name}.ko").write_bytes(image)


def _unpack_newest_kernel(guest: Guest, archive: Archive, tree: Path) -> None:
    prefixes = guest.kernel_package_prefixes
    listed = (name.removeprefix(prefixes[0]) for name in archive.names(prefixes[0]))
    releases = [release for release in listed if re.fullmatch(guest.kernel_release, release)]
    releases.sort(key=lambda release: [int(part) for part in re.findall(r"\d+", release)])
    failure = f"no {prefixes[0]}{guest.kernel_release} is listed in {', '.join(guest.suites)}"
    # A mirror does not always serve the newest kernel that it lists.
    for release in reversed(releases):
        try:
            archive.unpack([prefix + release for prefix in prefixes], tree)
            return
        except RigError as error:
            note(f"passing over Linux {release}, which could not be fetched")
            failure = str(error)
    raise RigError(f"no kernel for {guest.name}: {failure}")


def _modules_in_load_order(tree: Path) -> dict[str, bytes]:
    # modules.dep is made at installation, so the packages hold none.
    paths = {path.name.split(".")[0].replace("-", "_"): path for path in tree.rglob("*.ko*")}
    ordered: dict[str, bytes] = {}

    def add(name: str) -> None:
        if name in ordered or name not in paths:
            return
        image = paths[name].read_bytes()
        if paths[name].suffix == ".xz":
            image = lzma.decompress(image)
        for dependencies in re.findall(rb"\0depends=([\w,-]+)\0", image):
            for dependency in dependencies.decode().replace("-", "_").split(","):
                add(dependency)
        ordered[name] = image

    for name in MODULES:
        add(name)
    return ordered
