/* BPF objects. */
#include <string.h>

#include "base/memory.h"
#include "decode/hooks.h"

/*
 * The object is a switch on an fd, whose negative cases stand for kinds of fd. No open fd has
 * those numbers, so capture takes the default, and here the fd's name picks the case.
 */
void hook_bpf_info(struct decoder *decoder, const struct object *object)
{
	static const struct name kinds[] = { NAME("anon_inode:bpf-map"),
					     NAME("anon_inode:bpf-prog"), NAME("anon_inode:btf"),
					     NAME("anon_inode:bpf_link") };
	const struct chunk *path = NULL;
	struct object info = *object;
	uint64_t fd;

	if (evaluate(decoder, object, object->type->selector, &fd))
		path = find_chunk(decoder, CHUNK_PATH, (uint32_t)fd);
	info.type = object->type->inner;
	for (uint32_t i = 0; path && i < COUNT_OF(kinds); i++)
		if (path->size == kinds[i].length &&
		    !memcmp(path->bytes, kinds[i].text, path->size))
			info.type = type_case(object->type, -(i + 1));
	walk(decoder, &info);
}
