#include "live/kernel_types.h"

#include <stdint.h>
#include <string.h>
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

/* NULL for any other kind of type. */
static const char *struct_name(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	return btf_is_struct(type) && type->name_off ? btf__name_by_offset(btf, type->name_off)
						     : NULL;
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool write_needed_types(const struct btf *kernel, const struct btf *object, int fd)
{
	AUTO_FREE const char **names = allocate(btf__type_cnt(object) * sizeof(*names));
	AUTO_FREE uint32_t *new_ids = allocate(btf__type_cnt(kernel) * sizeof(*new_ids));
	struct copier copier = { kernel, btf__new_empty(), new_ids };
	size_t count = 0;
	uint32_t size;

	if (!copier.to)
		return false;
	for (uint32_t id = 1; id < btf__type_cnt(object); id++)
		count += (names[count] = struct_name(object, id)) != NULL;
	qsort(names, count, sizeof(*names), compare_names);
	for (uint32_t id = 1, end = btf__type_cnt(kernel); id < end; id++) {
		const char *name = struct_name(kernel, id);

		if (name && bsearch(&name, names, count, sizeof(*names), compare_names))
			copy_type(&copier, id);
	}

	const void *bytes = btf__raw_data(copier.to, &size);
	bool is_written = bytes && write(fd, bytes, size) == (ssize_t)size;
	btf__free(copier.to);
	return is_written;
}
