/* Preloaded, it spoils the BPF program that $SABOTAGE names, for the real verifier to reject. */
#include <dlfcn.h>
#include <linux/bpf.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

/* With $SABOTAGE_ROUNDS, it relents after so many rejections. */
static void spoil(const union bpf_attr *load)
{
	static long rejections;
	const char *name = getenv("SABOTAGE"), *rounds = getenv("SABOTAGE_ROUNDS");
	struct bpf_insn *instructions = (struct bpf_insn *)load->insns;

	/* libbpf loads an empty program of each name. */
	if (!name || !strstr(load->prog_name, name) || load->insn_cnt <= 2 ||
	    (rounds && rejections >= strtol(rounds, NULL, 10)))
		return;
	rejections += load->log_level != 0;
	/* r9 holds nothing at a program's start. */
	instructions[0] = (struct bpf_insn){ BPF_ALU64 | BPF_MOV | BPF_X, .src_reg = BPF_REG_9 };
}

long syscall(long number, ...)
{
	long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
	long words[6];
	va_list arguments;

	va_start(arguments, number);
	for (int i = 0; i < 6; i++)
		words[i] = va_arg(arguments, long);
	va_end(arguments);
	if (number == SYS_bpf && (int)words[0] == BPF_PROG_LOAD)
		spoil((const union bpf_attr *)words[1]);
	return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
