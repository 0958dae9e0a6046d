/* The few kernel structs that BPF reads. libbpf finds each field in the running kernel's BTF. */
#pragma once

#include <linux/bpf.h>
#include <linux/types.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

enum {
	PF_EXITING = 0x4,
	PF_IO_WORKER = 0x10,
	PF_KTHREAD = 0x200000,
	SIGNAL_GROUP_EXIT = 0x4,
	TS_COMPAT = 0x2,
	TASK_ASLEEP = 0x3,
	SIGKILL = 9,
	SIGSYS = 31,
};

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

#if defined(__TARGET_ARCH_x86_64)
struct pt_regs {
	unsigned long di, si, dx, r10, r8, r9, bx, cx, bp, sp, ip, orig_ax;
};
#elif defined(__TARGET_ARCH_aarch64)
struct pt_regs {
	__u64 regs[31];
	__u64 sp, pc;
	__u64 orig_x0;
	__s32 syscallno;
};
#elif defined(__TARGET_ARCH_s390x)
struct pt_regs {
	struct {
		unsigned long mask, addr;
	} psw;
	unsigned long gprs[16];
	unsigned long orig_gpr2;
	unsigned int int_code;
	unsigned long flags;
};
#endif

struct hlist_node {
	struct hlist_node *next;
};

struct hlist_head {
	struct hlist_node *first;
};

struct xa_node {
	unsigned char shift;
	void *slots[64];
};

struct pid_namespace {
	struct idr {
		struct xarray {
			void *xa_head;
		} idr_rt;
	} idr;
};

struct upid {
	int nr;
	struct pid_namespace *ns;
};

struct pid {
	unsigned int level;
	struct hlist_head tasks[1];
	struct upid numbers[1];
};

struct super_block {
	unsigned long s_magic;
};

struct inode {
	unsigned short i_mode;
	__u32 i_rdev;
	struct super_block *i_sb;
	unsigned long i_ino;
	void *i_private;
};

struct dentry_operations {
	void *d_dname;
};

struct dentry {
	struct hlist_bl_node {
		struct hlist_bl_node **pprev;
	} d_hash;
	struct dentry *d_parent;
	struct qstr {
		__u64 hash_len;
		const unsigned char *name;
	} d_name;
	struct inode *d_inode;
	const struct dentry_operations *d_op;
};

struct vfsmount {
	struct dentry *mnt_root;
};

struct mount {
	struct mount *mnt_parent;
	struct dentry *mnt_mountpoint;
	struct vfsmount mnt;
};

struct path {
	struct vfsmount *mnt;
	struct dentry *dentry;
};

struct file {
	struct path f_path;
	struct inode *f_inode;
	void *private_data;
};

struct fdtable {
	unsigned int max_fds;
	struct file **fd;
};

struct files_struct {
	struct fdtable *fdt;
};

struct fs_struct {
	struct path root, pwd;
};

struct proc_ns_operations {
	const char *name;
};

struct ns_common {
	const struct proc_ns_operations *ops;
};

struct kernfs_node {
	__u64 id;
};

struct cgroup {
	struct cgroup_subsys_state {
		struct cgroup_subsys_state *parent;
	} self;
	struct kernfs_node *kn;
};

struct css_set {
	struct cgroup *dfl_cgrp;
};

struct cred {
	struct {
		__u32 val;
	} uid;
};

struct k_sigaction {
	struct sigaction {
		void *sa_handler;
	} sa;
};

struct signal_struct {
	int group_exit_code;
	struct task_struct *group_exec_task;
	unsigned int flags;
};

struct task_struct {
	struct thread_info {
		unsigned long flags;
		__u32 status;
	} thread_info;
	unsigned int __state;
	unsigned int flags;
	unsigned int ptrace;
	int exit_code;
	int pid;
	int tgid;
	struct task_struct *group_leader;
	struct pid *thread_pid;
	struct hlist_node pid_links[1];
	const struct cred *real_cred;
	char comm[16];
	void *mm;
	struct fs_struct *fs;
	struct files_struct *files;
	struct nsproxy *nsproxy;
	struct signal_struct *signal;
	struct sigpending {
		struct {
			unsigned long sig[1];
		} signal;
	} pending;
	struct css_set *cgroups;
	void *bpf_storage;
};

struct io_ring_ctx {
	unsigned int flags;
	unsigned int cached_sq_head;
	unsigned int sq_entries;
	__u32 *sq_array;
	void *sq_sqes;
};

struct io_kiocb {
	struct io_ring_ctx *ctx;
	struct io_cqe {
		__u64 user_data;
	} cqe;
};

struct trace_event_raw_sys_exit {
	long ret;
};

struct bpf_iter_meta {
	struct seq_file *seq;
};

struct bpf_iter__task {
	struct bpf_iter_meta *meta;
	struct task_struct *task;
};

#pragma clang attribute pop
