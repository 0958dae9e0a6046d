/* What `-yy` says of a socket, a device and the like, in every format. */
#pragma once

#include "base/buffer.h"
#include "event/event.h"
#include "wire/details.h"

/* Whether the details follow the file's path, in brackets of their own, rather than replace it. */
static inline bool details_follow_path(const struct file_details *details)
{
	return details->kind == DETAIL_DEVICE;
}

/* Such as `TCP:[127.0.0.1:80->127.0.0.1:41234]` or `char 1:3`, in printable ASCII. */
void print_file_details(struct buffer *out, const struct abi *abi,
			const struct file_details *details);
