/* The kernel's structs behind sockets, devices and the like, declared as kernel.h does. */
#pragma once

#include "bpf/kernel.h"

/* Only where these are matters, but clang 19 crashes on the offset of an empty struct. */
#define NOT_EMPTY char unused

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct socket {
	struct file *file;
	struct sock *sk;
};

struct in6_addr {
	NOT_EMPTY;
};

struct sock {
	struct sock_common {
		__be32 skc_daddr, skc_rcv_saddr;
		__be16 skc_dport;
		unsigned short skc_family;
		struct in6_addr skc_v6_daddr, skc_v6_rcv_saddr;
	} __sk_common;
	__u16 sk_protocol;
	struct socket *sk_socket;
};

struct inet_sock {
	__be16 inet_sport;
};

struct unix_address {
	int len;
	struct sockaddr_un {
		NOT_EMPTY;
	} name[0];
};

struct unix_sock {
	struct unix_address *addr;
	struct sock *peer;
};

struct netlink_sock {
	__u32 portid;
};

struct list_head {
	NOT_EMPTY;
};

struct net_device {
	char name[16];
	int ifindex;
	struct list_head dev_list;
};

struct net {
	struct list_head dev_base_head;
};

struct nsproxy {
	struct net *net_ns;
};

struct tty_struct {
	int index;
};

struct tty_file_private {
	struct tty_struct *tty;
};

struct eventfd_ctx {
	__u64 count;
	unsigned int flags;
	int id;
};

struct signalfd_ctx {
	struct {
		NOT_EMPTY;
	} sigmask;
};

#pragma clang attribute pop
