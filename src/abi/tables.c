/* The ABIs, and the classes of syscalls. */
#include "abi/abi.h"

#include "base/memory.h"

const struct abi_layout abi_layouts[ABI_COUNT] = {
	[ABI_X86_64] = { "x86_64", .word_size = 8 },
	[ABI_I386] = { "i386", .word_size = 4 },
	[ABI_ARM64] = { "arm64", .word_size = 8 },
	[ABI_S390X] = { "s390x", .word_size = 8, .is_big_endian = true },
};

const enum abi_id host_abis[] = {
#if defined(__x86_64__)
	ABI_X86_64,
	ABI_I386,
#elif defined(__aarch64__)
	ABI_ARM64,
#elif defined(__s390x__)
	ABI_S390X,
#endif
};

const size_t host_abi_count = COUNT_OF(host_abis);

const struct syscall_class syscall_classes[] = {
	{ "%file", "take a file name" },
	{ "%desc", "take or return an fd" },
	{ "%network", "use sockets" },
	{ "%process", "start, end, signal or wait for a process" },
	{ "%signal", "send, mask or handle signals" },
	{ "%ipc", "use System V IPC" },
	{ "%memory", "change or ask about memory mappings" },
	{ "%creds", "read or set ids and capabilities" },
	{ "%clock", "read or set a clock" },
	{ "%pure", "take nothing and never fail" },
	{ "%stat", "stat and its variants" },
	{ "%lstat", "lstat and its variants" },
	{ "%fstat", "fstat, fstatat, statx and their variants" },
	{ "%%stat", "ask for a file's status" },
	{ "%statfs", "statfs and its variants" },
	{ "%fstatfs", "fstatfs and its variants" },
	{ "%%statfs", "ask for a file system's status" },
};

const size_t syscall_class_count = COUNT_OF(syscall_classes);
