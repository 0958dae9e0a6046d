/* Network addresses. */
#include <arpa/inet.h>
#include <stdio.h>
#include <sys/param.h>

#include "decode/hooks.h"

static void put_ip_address(struct decoder *decoder, const struct object *object, int family)
{
	char text[INET6_ADDRSTRLEN];

	if (object->captured >= object->type->size)
		put_word(decoder, object, "%s",
			 inet_ntop(family, object->bytes, text, sizeof(text)));
}

void hook_ipv4(struct decoder *decoder, const struct object *object)
{
	put_ip_address(decoder, object, AF_INET);
}

void hook_ipv6(struct decoder *decoder, const struct object *object)
{
	put_ip_address(decoder, object, AF_INET6);
}

/* A path ends at its NUL. An abstract name starts with one, and all of its bytes count. */
void hook_unix_path(struct decoder *decoder, const struct object *object)
{
	enum {
		LONGEST = 108
	};
	struct type type = *object->type;
	struct object path = *object;

	if (object->captured && object->bytes[0])
		type.kind = TYPE_CHARS;
	path.type = &type;
	path.room = MIN(path.room, LONGEST);
	walk_sequence(decoder, &path);
}

void hook_hardware_address(struct decoder *decoder, const struct object *object)
{
	enum {
		LONGEST = 32
	};
	char text[3 * LONGEST + 2] = "";
	uint64_t length;

	if (!sequence_length(decoder, object, &length) || !length)
		return;
	for (size_t i = 0; i < MIN(MIN(length, object->captured), LONGEST); i++)
		snprintf(text + 3 * i, sizeof(text) - 3 * i, ":%02x", object->bytes[i]);
	put_word(decoder, object, "%s", text + 1);
}
