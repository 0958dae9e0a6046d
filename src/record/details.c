#include "record/details.h"

#include <byteswap.h>
#include <sys/socket.h>

#define SWAP(member) ((member) = sizeof(member) == 8 ? bswap_64(member) : bswap_32(member))

static void swap_socket(struct socket_details *socket)
{
	SWAP(socket->inode);
	SWAP(socket->kind);
	if (SOCKET_FAMILY(socket->kind) == AF_UNIX) {
		SWAP(socket->local.peer_inode);
		SWAP(socket->local.path_size);
	} else if (SOCKET_FAMILY(socket->kind) == AF_NETLINK) {
		SWAP(socket->netlink_port);
	}
}

static void swap_file(struct file_details *file)
{
	switch (SWAP(file->kind)) {
	case DETAIL_DEVICE:
		SWAP(file->device.is_block);
		SWAP(file->device.major);
		SWAP(file->device.minor);
		SWAP(file->device.pty);
		break;
	case DETAIL_SOCKET:
		swap_socket(&file->socket);
		break;
	case DETAIL_PIDFD:
		SWAP(file->process.pid);
		break;
	case DETAIL_EVENTFD:
		SWAP(file->counter.count);
		SWAP(file->counter.id);
		SWAP(file->counter.is_semaphore);
		break;
	case DETAIL_SIGNALFD:
		SWAP(file->signals);
	}
}

bool adopt_details(struct chunk *chunk, bool is_swapped)
{
	struct file_details *file = (struct file_details *)chunk->bytes;

	if (chunk->kind == CHUNK_SOCKET_KIND && chunk->size == sizeof(uint32_t) && is_swapped)
		SWAP(*(uint32_t *)chunk->bytes);
	if (chunk->kind != CHUNK_FILE_DETAILS || chunk->size != sizeof(*file))
		return true;
	if (is_swapped)
		swap_file(file);
	return __builtin_popcount(file->kind) == 1 && file->kind & DETAILS_OF_FILES;
}
