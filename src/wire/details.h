/* What a trace can be asked to say about fds and pids. None of it costs anything otherwise. */
#pragma once

#include <linux/types.h>

enum detail {
	DETAIL_RESULT_FDS = 1 << 0,
	/* Those that calls return, and the senders of signals. */
	DETAIL_RESULT_PIDS = 1 << 1,
	/* The directory that AT_FDCWD stands for. */
	DETAIL_CWD = 1 << 2,
	/* The fds in select's sets and in control messages. */
	DETAIL_LISTED_FDS = 1 << 3,
	/* The names of network interfaces. */
	DETAIL_INTERFACES = 1 << 4,
	/* Where the program was when it made a call. */
	DETAIL_INSTRUCTION = 1 << 5,

	/* The kinds of file that have a struct file_details. */
	DETAIL_DEVICE = 1 << 6,
	DETAIL_SOCKET = 1 << 7,
	DETAIL_PIDFD = 1 << 8,
	DETAIL_EVENTFD = 1 << 9,
	DETAIL_SIGNALFD = 1 << 10,

	DETAILS_OF_PATHS = DETAIL_RESULT_FDS | DETAIL_CWD | DETAIL_LISTED_FDS,
	DETAILS_OF_FILES =
		DETAIL_DEVICE | DETAIL_SOCKET | DETAIL_PIDFD | DETAIL_EVENTFD | DETAIL_SIGNALFD,
};

/* In the key of a chunk about an fd or a pid that the call returned: an argument may equal it. */
#define KEY_OF_RESULT (1ULL << 32)

enum {
	IP_ADDRESS_SIZE = 16,
	INTERFACE_NAME_SIZE = 16,
	PROTOCOL_NAME_SIZE = 32,
	UNIX_PATH_SIZE = 108,
	NO_PTY = -1,
};

struct device_details {
	__u32 is_block;
	__u32 major, minor;
	/* For the master of a pseudo-terminal, its number. */
	__s32 pty;
};

struct socket_details {
	__u64 inode;
	/* As socket_kind() gives it. */
	__u32 kind;
	/* Such as TCPv6 or UNIX-STREAM. */
	char protocol[PROTOCOL_NAME_SIZE];
	union {
		struct {
			/* In network order. */
			struct endpoint {
				__u8 address[IP_ADDRESS_SIZE];
				__u16 port;
			} local, peer;
		} inet;
		struct {
			__u32 peer_inode;
			__u32 path_size;
			char path[UNIX_PATH_SIZE];
		} local;
		__u32 netlink_port;
	};
};

struct file_details {
	/* One of DETAILS_OF_FILES. */
	__u32 kind;
	union {
		struct device_details device;
		struct socket_details socket;
		/* 0 if it has been reaped, or is out of calltap's sight. */
		struct {
			__u32 pid;
			char comm[16];
		} process;
		struct {
			__u64 count;
			__u32 id, is_semaphore;
		} counter;
		__u64 signals;
	};
};

/* The value of the descriptions' socket_kind(). */
#define SOCKET_KIND(family, protocol) ((__u32)(family) << 16 | (protocol))
#define SOCKET_FAMILY(kind) ((kind) >> 16)
#define SOCKET_PROTOCOL(kind) ((kind)&0xffff)
