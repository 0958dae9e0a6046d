/* Where each architecture keeps a syscall's number and arguments. */
#pragma once

#include "bpf/state.h"

#if defined(__TARGET_ARCH_x86_64)

/* Words of struct bpf_perf_event_data, which is ABI. */
enum {
	SAMPLE_INSTRUCTION = 16,
	SAMPLE_ADDRESS = 22
};

/* Per call, not per task: a 64-bit program can use `int $0x80`. */
INLINE bool is_compat_call(const struct task_struct *task)
{
	return task->thread_info.status & TS_COMPAT;
}

INLINE enum abi_id abi_of(bool is_compat)
{
	return is_compat ? ABI_I386 : ABI_X86_64;
}

INLINE int syscall_number(const struct pt_regs *regs)
{
	return (int)regs->orig_ax;
}

INLINE __u64 stack_pointer(const struct pt_regs *regs)
{
	return regs->sp;
}

INLINE __u64 instruction_pointer(const struct pt_regs *regs)
{
	return regs->ip;
}

INLINE void read_arguments(const struct pt_regs *regs, bool is_compat, __u64 *arguments)
{
	if (is_compat) {
		arguments[0] = (__u32)regs->bx;
		arguments[1] = (__u32)regs->cx;
		arguments[2] = (__u32)regs->dx;
		arguments[3] = (__u32)regs->si;
		arguments[4] = (__u32)regs->di;
		arguments[5] = (__u32)regs->bp;
		/* Merged with the other branch, the loads would lose their constant offsets. */
		__asm__ volatile("" ::: "memory");
		return;
	}
	arguments[0] = regs->di;
	arguments[1] = regs->si;
	arguments[2] = regs->dx;
	arguments[3] = regs->r10;
	arguments[4] = regs->r8;
	arguments[5] = regs->r9;
}

#elif defined(__TARGET_ARCH_aarch64)

enum {
	SAMPLE_INSTRUCTION = 32,
	SAMPLE_ADDRESS = 35
};

INLINE bool is_compat_call(const struct task_struct *task)
{
	enum {
		TIF_32BIT = 1 << 22
	};

	return task->thread_info.flags & TIF_32BIT;
}

INLINE enum abi_id abi_of(bool is_compat)
{
	return is_compat ? ABI_FOREIGN : ABI_ARM64;
}

INLINE int syscall_number(const struct pt_regs *regs)
{
	return regs->syscallno;
}

INLINE __u64 stack_pointer(const struct pt_regs *regs)
{
	return regs->sp;
}

INLINE __u64 instruction_pointer(const struct pt_regs *regs)
{
	return regs->pc;
}

INLINE void read_arguments(const struct pt_regs *regs, bool is_compat, __u64 *arguments)
{
	(void)is_compat;
	arguments[0] = regs->orig_x0;
	arguments[1] = regs->regs[1];
	arguments[2] = regs->regs[2];
	arguments[3] = regs->regs[3];
	arguments[4] = regs->regs[4];
	arguments[5] = regs->regs[5];
}

#elif defined(__TARGET_ARCH_s390x)

enum {
	SAMPLE_INSTRUCTION = 2,
	SAMPLE_ADDRESS = 20
};

INLINE bool is_compat_call(const struct task_struct *task)
{
	enum {
		PSW_MASK_EA = 1ULL << 32
	};
	const struct pt_regs *regs = (void *)bpf_task_pt_regs((void *)task);

	return !(regs->psw.mask & PSW_MASK_EA);
}

INLINE enum abi_id abi_of(bool is_compat)
{
	return is_compat ? ABI_FOREIGN : ABI_S390X;
}

INLINE int syscall_number(const struct pt_regs *regs)
{
	enum {
		PIF_SYSCALL = 1 << 0
	};

	return regs->flags & PIF_SYSCALL ? (int)(regs->int_code & 0xffff) : -1;
}

INLINE __u64 stack_pointer(const struct pt_regs *regs)
{
	return regs->gprs[15];
}

INLINE __u64 instruction_pointer(const struct pt_regs *regs)
{
	return regs->psw.addr;
}

INLINE void read_arguments(const struct pt_regs *regs, bool is_compat, __u64 *arguments)
{
	(void)is_compat;
	arguments[0] = regs->orig_gpr2;
	arguments[1] = regs->gprs[3];
	arguments[2] = regs->gprs[4];
	arguments[3] = regs->gprs[5];
	arguments[4] = regs->gprs[6];
	arguments[5] = regs->gprs[7];
}

#endif
