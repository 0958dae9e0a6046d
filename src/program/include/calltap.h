/* What a BPF program needs to run under `calltap -e prog.c`. See docs/programs.md. */
#pragma once

/* calltap makes vmlinux.h from the running kernel. An object built ahead of time may do without. */
#if __has_include(<vmlinux.h>)
#include <vmlinux.h>
#else
#include <linux/bpf.h>
#include <linux/types.h>
#endif

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#define license(name) char _license[] SEC("license") = #name

#define syscall_enter(name) \
	__attribute__((section("syscalls:sys_enter_" #name), used)) syscall_enter_##name
#define syscall_exit(name) \
	__attribute__((section("syscalls:sys_exit_" #name), used)) syscall_exit_##name

/* What those hooks are passed. Each starts like the record of the kernel's own tracepoint. */
struct syscall_enter_args {
	__u64 unused;
	long number;
	unsigned long args[6];
};

struct syscall_exit_args {
	__u64 unused;
	long number;
	long result;
	unsigned long args[6];
};

/* No kernel has helpers with these numbers: calltap puts its own code in their place. */
static long (*const calltap_print)(const char *format, const __u64 *values,
				   __u32 size) = (void *)0x63740001;
/* In a syscall's hook, leaves that call out of the trace. */
static void (*const hide_syscall)(void) = (void *)0x63740002;

/* Prints a line in the trace. The format is a literal, as bpf_snprintf() takes it. */
#define printf(format, values...)                                         \
	({                                                                \
		static const char format_[] = format;                     \
		__u64 values_[___bpf_narg(values) + 1];                   \
		_Pragma("GCC diagnostic push");                           \
		_Pragma("GCC diagnostic ignored \"-Wint-conversion\"");   \
		___bpf_fill(values_, values);                             \
		_Pragma("GCC diagnostic pop");                            \
		calltap_print(format_, values_, 8 * ___bpf_narg(values)); \
	})

#define puts(text) printf("%s", (const char *)(text))
