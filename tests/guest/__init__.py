"""QEMU guests for testing on other kernels and architectures. See docs/guests.md."""
