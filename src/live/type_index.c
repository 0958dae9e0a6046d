#include "live/type_index.h"

#include "base/memory.h"

/* The tables would be rebuilt many times on their way to this size. */
#undef HASH_INITIAL_NUM_BUCKETS
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#define HASH_INITIAL_NUM_BUCKETS_LOG2 13U
#define HASH_INITIAL_NUM_BUCKETS (1U << HASH_INITIAL_NUM_BUCKETS_LOG2)

static struct named_type *find(struct named_type *table, const char *name)
{
	struct named_type *found;

	HASH_FIND_STR(table, name, found);
	return found;
}

static void add(struct type_index *index, struct named_type **table, const char *name, uint32_t id)
{
	struct named_type *added = arena_allocate(&index->arena, sizeof(*added));
	struct named_type *first = find(*table, name);

	added->id = id;
	if (first) {
		added->namesake = first->namesake;
		first->namesake = added;
	} else {
		HASH_ADD_KEYPTR(hh, *table, name, strlen(name), added);
	}
}

void type_index_init(struct type_index *index, struct btf *btf)
{
	*index = (struct type_index){ btf };
	for (uint32_t id = 1, end = btf__type_cnt(btf); id < end; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (!type->name_off ||
		    !(btf_is_struct(type) || btf_is_func(type) || btf_is_typedef(type)))
			continue;

		const char *name = btf__name_by_offset(btf, type->name_off);
		if (btf_is_struct(type))
			add(index, &index->structs, name, id);
		else if (name[0] == 'b' && (!strncmp(name, "bpf_", 4) || !strncmp(name, "btf_", 4)))
			add(index, &index->hooks, name, id);
	}
}

void type_index_deinit(struct type_index *index)
{
	HASH_CLEAR(hh, index->structs);
	HASH_CLEAR(hh, index->hooks);
	arena_deinit(&index->arena);
	btf__free(index->btf);
}

const struct named_type *type_index_struct(const struct type_index *index, const char *name)
{
	return find(index->structs, name);
}

uint32_t type_index_hook(const struct type_index *index, const char *prefix, const char *name)
{
	AUTO_FREE char *whole = format_string("%s%s", prefix, name);
	const struct named_type *found = find(index->hooks, whole);

	return found ? found->id : 0;
}
