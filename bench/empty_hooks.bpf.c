/* The least that any BPF syscall tracer costs: the two hooks, doing nothing. */
#include <linux/types.h>

#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

SEC("tp_btf/sys_enter")
int on_sys_enter(void)
{
	return 0;
}

SEC("tp_btf/sys_exit")
int on_sys_exit(void)
{
	return 0;
}

SEC("uprobe")
int on_probe(void)
{
	return 0;
}
