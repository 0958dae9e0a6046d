#include "live/kernel_types.h"

#include <stdint.h>
#include <unistd.h>

#include "base/memory.h"

struct copier {
	const struct btf *from;
	struct btf *to;
	/* By id in `from`. 0: not copied yet. */
	uint32_t *new_ids;
};

static uint32_t copy_type(struct copier *copier, uint32_t id);

/* Adding a type moves the others, so each is looked up again after a copy. */
static struct btf_type *copied(const struct copier *copier, uint32_t id)
{
	return (struct btf_type *)btf__type_by_id(copier->to, copier->new_ids[id]);
}

static void copy_parts(struct copier *copier, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(copier->from, id);

	for (int i = 0; btf_is_composite(type) && i < btf_vlen(type); i++) {
		uint32_t member = copy_type(copier, btf_members(type)[i].type);

		btf_members(copied(copier, id))[i].type = member;
	}
	if (btf_is_array(type)) {
		struct btf_array array = { copy_type(copier, btf_array(type)->type),
					   copy_type(copier, btf_array(type)->index_type),
					   btf_array(type)->nelems };

		*btf_array(copied(copier, id)) = array;
	} else if (btf_is_ptr(type)) {
		copied(copier, id)->type = 0;
	}
}

static uint32_t copy_type(struct copier *copier, uint32_t id)
{
	id = (uint32_t)btf__resolve_type(copier->from, id);
	if (!copier->new_ids[id]) {
		int added =
			btf__add_type(copier->to, copier->from, btf__type_by_id(copier->from, id));

		if (added < 0)
			return 0;
		copier->new_ids[id] = (uint32_t)added;
		copy_parts(copier, id);
	}
	return copier->new_ids[id];
}

bool write_needed_types(const struct type_index *kernel, const struct btf *object, int fd)
{
	AUTO_FREE uint32_t *new_ids = allocate(btf__type_cnt(kernel->btf) * sizeof(*new_ids));
	struct copier copier = { kernel->btf, btf__new_empty(), new_ids };
	uint32_t size;

	if (!copier.to)
		return false;
	for (uint32_t id = 1; id < btf__type_cnt(object); id++) {
		const struct btf_type *type = btf__type_by_id(object, id);
		const char *name =
			btf_is_struct(type) ? btf__name_by_offset(object, type->name_off) : "";

		for (const struct named_type *same = type_index_struct(kernel, name); same;
		     same = same->namesake)
			copy_type(&copier, same->id);
	}

	const void *bytes = btf__raw_data(copier.to, &size);
	bool is_written = bytes && write(fd, bytes, size) == (ssize_t)size;
	btf__free(copier.to);
	return is_written;
}
