"""The guests, and what each one is made of."""

from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Architecture:
    name: str  # as Debian spells it
    cpu: str  # as QEMU, Meson and the compiler spell it
    machine_options: tuple[str, ...]
    virtio_bus: str
    console: str

    @property
    def triplet(self) -> str:
        return f"{self.cpu}-linux-gnu"


@dataclass(frozen=True)
class Port:
    """A foreign architecture's user space: the compiler's sysroot and the guest's root."""

    architecture: Architecture
    endian: str
    linker: str

    @property
    def build_directory(self) -> Path:
        return CHECKOUT / f"build-{self.architecture.name}"


@dataclass(frozen=True)
class Guest:
    name: str
    architecture: Architecture
    suites: tuple[str, ...]
    kernel_release: str  # a regular expression for `uname -r`
    kernel_package_prefixes: tuple[str, ...] = ("linux-image-",)
    port: Port | None = None  # without one, the guest runs the host's user space
    has_vmlinux: bool = False  # with CALLTAP_TEST_ALL=1

    @property
    def build_directory(self) -> Path:
        return self.port.build_directory if self.port else CHECKOUT / "build"


AMD64 = Architecture("amd64", "x86_64", ("-M", "q35", "-cpu", "Nehalem"), "pci", "ttyS0")
ARM64 = Architecture("arm64", "aarch64", ("-M", "virt", "-cpu", "cortex-a72"), "pci", "ttyAMA0")
S390X = Architecture("s390x", "s390x", ("-M", "s390-ccw-virtio", "-cpu", "max"), "ccw", "ttysclp0")

PORTS = {
    "arm64": Port(ARM64, "little", "lld"),
    "s390x": Port(S390X, "big", "bfd"),
}

BOOKWORM = ("bookworm", "bookworm-security")

GUESTS = {
    guest.name: guest
    for guest in (
        Guest("x86_64-6.1", AMD64, ("bookworm",), r"6\.1\.0-\d+-amd64"),
        Guest("x86_64-6.12", AMD64, BOOKWORM, r"6\.12\.\d+\+deb12-amd64", has_vmlinux=True),
        Guest(
            "x86_64-7.2",
            AMD64,
            ("trixie", "trixie-backports"),
            r"7\.2\.\d+\+deb13-amd64",
            ("linux-binary-", "linux-modules-"),
        ),
        Guest("arm64", ARM64, BOOKWORM, r"6\.12\.\d+\+deb12-arm64", port=PORTS["arm64"]),
        # Bookworm's s390x kernel has no BTF.
        Guest("s390x", S390X, ("trixie",), r"6\.12\.\d+\+deb13-s390x", port=PORTS["s390x"]),
    )
}
