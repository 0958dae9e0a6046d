/* Prints those of the given BPF program ids that the kernel still has. */
#include <bpf/bpf.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		if (bpf_prog_get_fd_by_id((__u32)strtoul(argv[i], NULL, 10)) >= 0)
			puts(argv[i]);
	return 0;
}
