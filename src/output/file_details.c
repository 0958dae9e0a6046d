#include "output/file_details.h"

#include <arpa/inet.h>
#include <sys/param.h>

#include "output/print.h"

static void print_constant(struct buffer *out, const struct type *type, uint64_t number)
{
	const struct constant *constant = enum_find(type->constants, number);

	if (constant)
		print_name(out, &constant->short_name);
	else
		print_unsigned(out, number);
}

static void print_endpoint(struct buffer *out, int family, const struct endpoint *endpoint)
{
	char text[INET6_ADDRSTRLEN];

	buffer_append(out, "[", family == AF_INET6);
	buffer_append_string(out, inet_ntop(family, endpoint->address, text, sizeof(text)));
	buffer_append_string(out, family == AF_INET6 ? "]:" : ":");
	print_unsigned(out, ntohs(endpoint->port));
}

static void print_unix_ends(struct buffer *out, const struct socket_details *socket)
{
	const char *path = socket->local.path;
	size_t size = MIN(socket->local.path_size, UNIX_PATH_SIZE);

	print_unsigned(out, socket->inode);
	if (socket->local.peer_inode) {
		PRINT_LITERAL(out, "->");
		print_unsigned(out, socket->local.peer_inode);
	}
	if (!size)
		return;

	bool is_abstract = !path[0];
	buffer_append_string(out, is_abstract ? ",@\"" : ",\"");
	print_escaped(out, path + is_abstract, is_abstract ? size - 1 : strnlen(path, size), '"');
	buffer_append_char(out, '"');
}

/* A socket that is not bound goes by its inode. */
static void print_socket(struct buffer *out, const struct abi *abi,
			 const struct socket_details *socket)
{
	int family = SOCKET_FAMILY(socket->kind);

	print_escaped(out, socket->protocol, strnlen(socket->protocol, PROTOCOL_NAME_SIZE), '>');
	PRINT_LITERAL(out, ":[");
	if (family == AF_UNIX) {
		print_unix_ends(out, socket);
	} else if (family == AF_NETLINK && socket->netlink_port) {
		print_constant(out, abi->netlink_protocol, SOCKET_PROTOCOL(socket->kind));
		buffer_append_char(out, ':');
		print_unsigned(out, socket->netlink_port);
	} else if ((family == AF_INET || family == AF_INET6) && socket->inet.local.port &&
		   strncmp(socket->protocol, "RAW", strlen("RAW")) != 0) {
		print_endpoint(out, family, &socket->inet.local);
		if (socket->inet.peer.port) {
			PRINT_LITERAL(out, "->");
			print_endpoint(out, family, &socket->inet.peer);
		}
	} else {
		print_unsigned(out, socket->inode);
	}
	buffer_append_char(out, ']');
}

static void print_device(struct buffer *out, const struct device_details *device)
{
	buffer_append_string(out, device->is_block ? "block " : "char ");
	print_unsigned(out, device->major);
	buffer_append_char(out, ':');
	print_unsigned(out, device->minor);
	if (device->pty != NO_PTY) {
		PRINT_LITERAL(out, " @/dev/pts/");
		print_signed(out, device->pty);
	}
}

static void print_counter(struct buffer *out, const struct file_details *details)
{
	PRINT_LITERAL(out, "{eventfd-count=");
	print_in_radix(out, details->counter.count, 16);
	PRINT_LITERAL(out, ", eventfd-id=");
	print_unsigned(out, details->counter.id);
	PRINT_LITERAL(out, ", eventfd-semaphore=");
	print_unsigned(out, details->counter.is_semaphore);
	buffer_append_char(out, '}');
}

static void print_signals(struct buffer *out, const struct abi *abi, uint64_t signals)
{
	enum {
		SIGNALS = 64
	};
	bool is_complement = __builtin_popcountll(signals) >= 2 * SIGNALS / 3;

	buffer_append_string(out, is_complement ? "signalfd:~[" : "signalfd:[");
	for (uint64_t left = is_complement ? ~signals : signals; left; left &= left - 1) {
		print_constant(out, abi->signal, (uint64_t)__builtin_ctzll(left) + 1);
		buffer_append(out, " ", (left & (left - 1)) != 0);
	}
	buffer_append_char(out, ']');
}

void print_file_details(struct buffer *out, const struct abi *abi,
			const struct file_details *details)
{
	switch (details->kind) {
	case DETAIL_DEVICE:
		print_device(out, &details->device);
		break;
	case DETAIL_SOCKET:
		print_socket(out, abi, &details->socket);
		break;
	case DETAIL_EVENTFD:
		print_counter(out, details);
		break;
	case DETAIL_SIGNALFD:
		print_signals(out, abi, details->signals);
		break;
	default:
		PRINT_LITERAL(out, "pid:");
		print_unsigned(out, details->process.pid);
	}
}
