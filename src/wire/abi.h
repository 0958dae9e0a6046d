/* The calling conventions that calltap knows. */
#pragma once

enum abi_id {
	ABI_X86_64,
	ABI_I386,
	ABI_ARM64,
	ABI_S390X,
	ABI_COUNT,
	/* One that has no descriptions, such as 32-bit Arm: its calls print raw. */
	ABI_FOREIGN = ABI_COUNT,
};

enum {
	/* A machine has its native ABI, and at most one other. */
	HOST_ABIS = 2,
	SYSCALL_ARGUMENTS = 6,
	/* Numbers below this are the kernel's. */
	SYSCALL_NUMBERS = 512,
	/* The calls behind socketcall and ipc get numbers of their own, from these on. */
	SUBCALL_NUMBERS = 32,
	SOCKETCALL_BASE = SYSCALL_NUMBERS,
	IPC_BASE = SOCKETCALL_BASE + SUBCALL_NUMBERS,
	/* io_uring's operations and completions are described like calls. */
	RING_OPERATION_SLOT = IPC_BASE + SUBCALL_NUMBERS,
	RING_COMPLETION_SLOT,
	/* The one slot for every number that is out of range. */
	UNKNOWN_SLOT,
	SYSCALL_SLOTS,
};
