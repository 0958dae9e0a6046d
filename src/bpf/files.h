/* Captures what sockets, devices and the like have to say besides their paths. */
#pragma once

#include "bpf/kernel_files.h"
#include "bpf/targets.h"

enum {
	SOCKFS_MAGIC = 0x534f434b,
	ANON_INODE_FS_MAGIC = 0x09041934,
	PID_FS_MAGIC = 0x50494446,
	S_IFMT = 0170000,
	S_IFCHR = 0020000,
	S_IFBLK = 0060000,
	MINOR_BITS = 20,
	PTMX_DEVICE = 5 << MINOR_BITS | 2,
	EFD_SEMAPHORE = 1,
	AF_UNIX = 1,
	AF_INET = 2,
	AF_INET6 = 10,
	AF_NETLINK = 16,
	/* Any more print by number. */
	MOST_INTERFACES = 256,
};

#define COPY_FIELD(to, size, address, tag, field) \
	bpf_probe_read_kernel(to, size, (void *)(address) + FIELD_OFFSET(tag, field))

INLINE __u64 file_of(__u64 task, __u32 fd)
{
	__u64 table = WORD_AT(WORD_AT(task, task_struct, files), files_struct, fdt);

	if (fd >= INT_AT(table, fdtable, max_fds))
		return 0;
	return kernel_word(WORD_AT(table, fdtable, fd) + fd * sizeof(void *));
}

/* The task whose struct pid this is, or 0. */
INLINE __u64 task_of_pid(__u64 pid)
{
	__u64 link = WORD_AT(pid, pid, tasks);

	return link ? link - FIELD_OFFSET(task_struct, pid_links) : 0;
}

INLINE __u32 magic_of(__u64 inode)
{
	return WORD_AT(WORD_AT(inode, inode, i_sb), super_block, s_magic);
}

INLINE __u64 name_of(__u64 file)
{
	return WORD_AT(WORD_AT(file, file, f_path.dentry), dentry, d_name.name);
}

INLINE __u64 sock_of(__u64 file)
{
	return WORD_AT(WORD_AT(file, file, private_data), socket, sk);
}

INLINE __u32 kind_of_sock(__u64 sock)
{
	return SOCKET_KIND(SHORT_AT(sock, sock, __sk_common.skc_family),
			   SHORT_AT(sock, sock, sk_protocol));
}

INLINE __u32 socket_kind(const struct run *run, __u32 fd)
{
	/* What an io_uring operation calls its fd may be an index into the ring's own table. */
	if (run->submission || !settings.captures_paths)
		return 0;

	__u64 file = file_of(((struct task_state *)run->capture)->task, fd);
	return magic_of(WORD_AT(file, file, f_inode)) == SOCKFS_MAGIC ? kind_of_sock(sock_of(file))
								      : 0;
}

INLINE void describe_unix_socket(__u64 sock, struct socket_details *socket)
{
	__u64 peer = WORD_AT(WORD_AT(sock, unix_sock, peer), sock, sk_socket);
	__u64 address = WORD_AT(sock, unix_sock, addr);
	__u64 size = address ? INT_AT(address, unix_address, len) - sizeof(__u16) : 0;

	CLAMP(size, UNIX_PATH_SIZE);
	socket->local.peer_inode =
		WORD_AT(WORD_AT(WORD_AT(peer, socket, file), file, f_inode), inode, i_ino);
	socket->local.path_size = size;
	COPY_FIELD(socket->local.path, size, address + sizeof(__u16), unix_address, name);
}

INLINE void describe_inet_socket(__u64 sock, struct socket_details *socket)
{
	struct endpoint *local = &socket->inet.local, *peer = &socket->inet.peer;

	local->port = SHORT_AT(sock, inet_sock, inet_sport);
	peer->port = SHORT_AT(sock, sock_common, skc_dport);
	if (SOCKET_FAMILY(socket->kind) == AF_INET) {
		*(__u32 *)local->address = INT_AT(sock, sock_common, skc_rcv_saddr);
		COPY_FIELD(peer->address, sizeof(__u32), sock, sock_common, skc_daddr);
	} else if (bpf_core_field_exists(((struct sock_common *)0)->skc_v6_daddr)) {
		COPY_FIELD(local->address, IP_ADDRESS_SIZE, sock, sock_common, skc_v6_rcv_saddr);
		COPY_FIELD(peer->address, IP_ADDRESS_SIZE, sock, sock_common, skc_v6_daddr);
	}
}

/* Each of these returns the kind of details that it has filled in, or 0. */

INLINE __u32 describe_socket(__u64 file, __u64 inode, struct socket_details *socket)
{
	__u64 sock = sock_of(file);

	socket->inode = WORD_AT(inode, inode, i_ino);
	socket->kind = kind_of_sock(sock);
	bpf_probe_read_kernel_str(socket->protocol, PROTOCOL_NAME_SIZE, (void *)name_of(file));
	switch (SOCKET_FAMILY(socket->kind)) {
	case AF_UNIX:
		describe_unix_socket(sock, socket);
		return DETAIL_SOCKET;
	case AF_INET:
	case AF_INET6:
		describe_inet_socket(sock, socket);
		return DETAIL_SOCKET;
	case AF_NETLINK:
		socket->netlink_port = INT_AT(sock, netlink_sock, portid);
		return DETAIL_SOCKET;
	default:
		return 0;
	}
}

INLINE __u32 describe_device(__u64 file, __u64 inode, struct device_details *device)
{
	__u32 type = SHORT_AT(inode, inode, i_mode) & S_IFMT, number = INT_AT(inode, inode, i_rdev);
	__u64 terminal = WORD_AT(WORD_AT(file, file, private_data), tty_file_private, tty);

	device->is_block = type == S_IFBLK;
	device->major = number >> MINOR_BITS;
	device->minor = number % (1 << MINOR_BITS);
	device->pty = type == S_IFCHR && number == PTMX_DEVICE && terminal
			      ? (__s32)INT_AT(terminal, tty_struct, index)
			      : NO_PTY;
	return type == S_IFCHR || type == S_IFBLK ? DETAIL_DEVICE : 0;
}

INLINE __u32 describe_process(__u64 pid, struct file_details *details)
{
	__u64 task = task_of_pid(pid);

	if (!task)
		return 0;
	details->process.pid = visible_number(pid);
	COPY_FIELD(details->process.comm, COMM_SIZE, task, task_struct, comm);
	return details->process.pid ? DETAIL_PIDFD : 0;
}

/* Only its name tells what kind of file an anonymous inode is. */
INLINE __u32 describe_anonymous(__u64 file, struct file_details *details)
{
	__u64 object = WORD_AT(file, file, private_data), name = 0;

	bpf_probe_read_kernel(&name, sizeof(name), (void *)name_of(file));
	if (name == *(const __u64 *)"[pidfd]")
		return describe_process(object, details);
	if (name == *(const __u64 *)"[signalfd]") {
		/* The kernel keeps the signals that it is not to take. */
		details->signals = ~WORD_AT(object, signalfd_ctx, sigmask);
		return DETAIL_SIGNALFD;
	}
	if (name != *(const __u64 *)"[eventfd]")
		return 0;
	details->counter.count = WORD_AT(object, eventfd_ctx, count);
	details->counter.id = INT_AT(object, eventfd_ctx, id);
	details->counter.is_semaphore = INT_AT(object, eventfd_ctx, flags) & EFD_SEMAPHORE;
	return DETAIL_EVENTFD;
}

INLINE __u32 describe_file(__u64 file, struct file_details *details)
{
	__u64 inode = WORD_AT(file, file, f_inode);

	switch (magic_of(inode)) {
	case SOCKFS_MAGIC:
		return describe_socket(file, inode, &details->socket);
	case ANON_INODE_FS_MAGIC:
		return describe_anonymous(file, details);
	case PID_FS_MAGIC:
		return describe_process(WORD_AT(inode, inode, i_private), details);
	default:
		return describe_device(file, inode, &details->device);
	}
}

/* Unlike a path these are not cached: a socket's change with no sign that is cheaper to read. */
VERIFIED_ONCE int capture_file_details(struct task_state *state, __u64 key, __u64 file)
{
	struct chunk *chunk = state ? begin_chunk(&state->capture, CHUNK_FILE_DETAILS, key) : 0;

	if (!chunk)
		return 0;

	struct file_details *details = (struct file_details *)chunk->bytes;
	/* A read that fails leaves zeros, which keeps what an earlier call captured out of it. */
	bpf_probe_read_kernel(details, sizeof(*details), 0);
	details->kind = describe_file(file, details);
	if (details->kind & settings.details)
		end_chunk(&state->capture, chunk, sizeof(*details), CHUNK_WHOLE);
	return 0;
}

struct interface_walk {
	struct task_state *state;
	__u64 head, link;
};

LOOP_BODY(capture_next_interface, struct interface_walk *walk)
{
	struct capture *capture = &walk->state->capture;

	walk->link = kernel_word(walk->link);
	if (!walk->link || walk->link == walk->head || capture->copied_bytes++ == MOST_INTERFACES)
		return true;

	__u64 device = walk->link - FIELD_OFFSET(net_device, dev_list);
	struct chunk *chunk =
		begin_chunk(capture, CHUNK_INTERFACE, INT_AT(device, net_device, ifindex));
	if (!chunk)
		return true;

	long size = bpf_probe_read_kernel_str(chunk->bytes, INTERFACE_NAME_SIZE,
					      (void *)device + FIELD_OFFSET(net_device, name));
	if (size > 0)
		end_chunk(capture, chunk, size - 1, CHUNK_WHOLE);
	return false;
}

VERIFIED_ONCE int capture_interface_names(struct task_state *state)
{
	if (!state)
		return 0;

	__u64 network = WORD_AT(WORD_AT(state->task, task_struct, nsproxy), nsproxy, net_ns);
	__u64 head = network + FIELD_OFFSET(net, dev_base_head);
	struct interface_walk walk = { state, head, head };

	/* It counts them in the state, since the verifier would follow a count on the stack. */
	REPEAT_UNTIL(capture_next_interface, &walk);
	state->capture.copied_bytes = 0;
	return 0;
}

INLINE void capture_interfaces(const struct run *run)
{
	if (settings.captures_paths && settings.details & DETAIL_INTERFACES)
		capture_interface_names((struct task_state *)run->capture);
}
