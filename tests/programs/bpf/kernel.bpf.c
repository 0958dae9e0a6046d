/* libbpf's sections for the kernel's functions. */
#include <calltap.h>

int probed, returned, entered, called, answered;

SEC("kprobe/null_lseek")
int on_probe(void *registers)
{
	probed++;
	return 0;
}

SEC("kretprobe/null_lseek")
int on_return(void *registers)
{
	returned++;
	return 0;
}

SEC("kretsyscall/lseek")
int on_call_return(void *registers)
{
	answered++;
	return 0;
}

SEC("fentry/null_lseek")
int BPF_PROG(on_entry, void *file, long offset)
{
	printf("offset %ld", offset);
	entered++;
	return 0;
}

SEC("ksyscall/lseek")
int on_call(void *registers)
{
	called++;
	return 0;
}

license(GPL);
