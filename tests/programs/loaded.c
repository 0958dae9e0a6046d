/* Prints those of the given BPF objects that the kernel still has. Each is prog:ID or map:ID. */
#include <bpf/bpf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		__u32 id = (__u32)strtoul(strchr(argv[i], ':') + 1, NULL, 10);

		if ((argv[i][0] == 'm' ? bpf_map_get_fd_by_id : bpf_prog_get_fd_by_id)(id) >= 0)
			puts(argv[i]);
	}
	return 0;
}
