/*
 * Loops that the verifier does not unroll. LOOP_BODY(name, parameter) starts a function that
 * returns whether to stop, and REPEAT_UNTIL(name, argument) runs it.
 */
#pragma once

#if HAS_JIT

#define LOOP_BODY(name, parameter) static long name(__attribute__((unused)) __u32 turn, parameter)
#define REPEAT_UNTIL(name, argument) bpf_loop(1 << 23, name, argument, 0)

#else /* The kernel's own interpreter runs no callbacks. */

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define JUMP_OFFSET(label) "((" label " - 1b - 8) / 8) & 0xffff"
#else
#define JUMP_OFFSET(label) "(((" label " - 1b - 8) / 8) & 0xffff) << 16"
#endif

/* The kernel takes this jump when a program has run for too long. clang 14 has no name for it. */
#define MAY_GOTO(label) \
	__asm__ volatile goto("1: .byte 0xe5, 0\n.long " JUMP_OFFSET("%l0") "\n.short 0" :: ::label)

/* Inlined, a body leaves so much state behind that the verifier never sees the loop repeat. */
#define LOOP_BODY(name, parameter) static __attribute__((noinline)) long name(parameter)
#define REPEAT_UNTIL(name, argument)     \
	({                               \
		__label__ stop;          \
		do                       \
			MAY_GOTO(stop);  \
		while (!name(argument)); \
	stop:;                           \
	})

#endif
