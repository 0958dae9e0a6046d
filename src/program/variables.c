#include "program/variables.h"

#include <bpf/bpf.h>
#include <bpf/btf.h>

#include "base/memory.h"
#include "symbols/shown_type.h"

struct variable {
	struct point point;
	uint32_t site;
	/* A global is a part of the one value of its section's map. */
	const char *map;
	uint32_t offset, size;
	/* NULL for a global. */
	const struct type *key;
	bool is_per_cpu;
	/* Every key exists, so only those with a value are shown. */
	bool is_array;
};

static const struct name key_name = NAME("key"), cpu_name = NAME("cpu"), value_name = NAME("value");
static const struct type cpu_type = { TYPE_INTEGER, sizeof(uint32_t), sizeof(uint32_t) };

static void add_variable(struct buffer *variables, struct arena *arena, struct variable variable,
			 const char *name, const struct type *value)
{
	struct field fields[3];
	uint32_t count = 0;

	if (variable.key)
		fields[count++] = (struct field){ &key_name, variable.key };
	if (variable.is_per_cpu)
		fields[count++] = (struct field){ &cpu_name, &cpu_type };
	fields[count++] = (struct field){ &value_name, value };
	variable.point = (struct point){
		POINT_VARIABLE,
		*harmless_name(arena,
			       arena_format(arena, "%s:%s", variable.key ? "map" : "global", name)),
		ARENA_NEW(arena, struct type, TYPE_STRUCT, .count = count,
			  .fields = arena_copy(arena, fields, count * sizeof(*fields))),
	};
	variable.map = arena_format(arena, "%s", variable.map);
	/* libbpf's headers name their own so. */
	if (strncmp(name, "__", 2) != 0)
		BUFFER_PUSH(variables, variable);
}

/* A map that gives only the size of its key or value. */
static const struct type *type_or_bytes(struct arena *arena, const struct btf *btf, uint32_t id,
					uint32_t size)
{
	struct type_style style = { 0 };

	if (id)
		return type_from_btf(arena, btf, id);
	return shown_type(size == sizeof(uint32_t) || size == sizeof(uint64_t)
				  ? c_integer(arena, size, false)
				  : c_array_of(c_integer(arena, 1, false), size),
			  &style);
}

static void find_map(const struct bpf_map *map, const struct btf *btf, struct arena *arena,
		     struct buffer *variables)
{
	enum bpf_map_type kind = bpf_map__type(map);
	struct variable variable = {
		.map = bpf_map__name(map),
		.size = bpf_map__value_size(map),
		.is_per_cpu = kind == BPF_MAP_TYPE_PERCPU_ARRAY ||
			      kind == BPF_MAP_TYPE_PERCPU_HASH ||
			      kind == BPF_MAP_TYPE_LRU_PERCPU_HASH,
		.is_array = kind == BPF_MAP_TYPE_ARRAY || kind == BPF_MAP_TYPE_PERCPU_ARRAY,
	};

	if (!variable.is_array && !variable.is_per_cpu && kind != BPF_MAP_TYPE_HASH &&
	    kind != BPF_MAP_TYPE_LRU_HASH && kind != BPF_MAP_TYPE_LPM_TRIE)
		return;
	variable.key =
		type_or_bytes(arena, btf, bpf_map__btf_key_type_id(map), bpf_map__key_size(map));
	add_variable(variables, arena, variable, variable.map,
		     type_or_bytes(arena, btf, bpf_map__btf_value_type_id(map), variable.size));
}

static void find_globals(const struct bpf_map *map, const struct btf *btf, struct arena *arena,
			 struct buffer *variables)
{
	const struct btf_type *section = btf__type_by_id(btf, bpf_map__btf_value_type_id(map));

	if (!section || !btf_is_datasec(section) || bpf_map__map_flags(map) & BPF_F_RDONLY_PROG)
		return;
	for (int i = 0; i < btf_vlen(section); i++) {
		const struct btf_var_secinfo *place = &btf_var_secinfos(section)[i];
		const struct btf_type *global = btf__type_by_id(btf, place->type);
		struct variable variable = { .map = bpf_map__name(map),
					     place->offset,
					     place->size };

		if (global && (uint64_t)place->offset + place->size <= bpf_map__value_size(map))
			add_variable(variables, arena, variable,
				     btf__name_by_offset(btf, global->name_off) ?: "?",
				     type_from_btf(arena, btf, global->type));
	}
}

void variables_find(const struct bpf_object *object, struct arena *arena, struct buffer *variables)
{
	const struct btf *btf = bpf_object__btf(object);
	const struct bpf_map *map;

	bpf_object__for_each_map (map, object)
		if (btf)
			(bpf_map__is_internal(map) ? find_globals : find_map)(map, btf, arena,
									      variables);
}

void variables_add_sites(struct buffer *variables, struct buffer *sites)
{
	BUFFER_FOR_EACH (struct variable, variable, variables) {
		struct site site = { variable->point, SITE_NONE };

		variable->site = (uint32_t)BUFFER_COUNT(sites, struct site);
		BUFFER_PUSH(sites, site);
	}
}

struct listing {
	const struct variable *variable;
	const struct variable_output *output;
	const struct bpf_map *map;
	uint32_t key_size;
	struct buffer record;
};

static void add_value(struct buffer *record, uint32_t *count, const void *bytes, uint32_t size)
{
	struct chunk *chunk =
		memset(buffer_reserve(record, CHUNK_SPACE(size)), 0, CHUNK_SPACE(size));

	*chunk = (struct chunk){ (*count)++, size, CHUNK_VALUE };
	memcpy(chunk->bytes, bytes, size);
	record->size += CHUNK_SPACE(size);
}

static void put_entry(struct listing *listing, const void *key, uint32_t cpu, const char *value)
{
	const struct variable *variable = listing->variable;
	const struct variable_output *output = listing->output;
	struct call_record start = { output->head, output->head.time, .slot = variable->site };
	struct buffer *record = &listing->record;
	uint32_t count = 0;

	if ((variable->is_array || variable->is_per_cpu) && !*value &&
	    !memcmp(value, value + 1, variable->size - 1))
		return;
	record->size = 0;
	BUFFER_PUSH(record, start);
	if (variable->key)
		add_value(record, &count, key, listing->key_size);
	if (variable->is_per_cpu)
		add_value(record, &count, &cpu, sizeof(cpu));
	add_value(record, &count, value, variable->size);
	output->sink->put(output->sink,
			  &(struct event){ (struct record *)record->bytes, record->size, VIEW_WHOLE,
					   output->abi, .point = &variable->point });
}

/* Integers by value, and the rest by their bytes. */
static int compare_keys(const void *left, const void *right, void *context)
{
	const struct listing *listing = context;
	const struct type *type = listing->variable->key;
	const uint8_t *a = left, *b = right;

	if (type->kind != TYPE_INTEGER)
		return memcmp(left, right, listing->key_size);
	for (uint32_t rank = 0; rank < listing->key_size; rank++) {
		uint32_t at = HOST_IS_BIG_ENDIAN ? rank : listing->key_size - 1 - rank;
		int sign = !rank && type->is_signed ? 0x80 : 0;

		if (a[at] != b[at])
			return (a[at] ^ sign) - (b[at] ^ sign);
	}
	return 0;
}

/* A hook that still runs can send the walk back to the start, hence the bound. */
static void list_keys(struct listing *listing, struct buffer *keys)
{
	size_t size = listing->key_size, count = 0;

	for (; count < bpf_map__max_entries(listing->map); count++) {
		char *next = buffer_reserve(keys, size);

		if (bpf_map_get_next_key(bpf_map__fd(listing->map), count ? next - size : NULL,
					 next))
			break;
		keys->size += size;
	}
	if (count > 1)
		qsort_r(keys->bytes, count, size, compare_keys, listing);
}

static void put_variable(struct listing *listing)
{
	const struct variable *variable = listing->variable;
	uint32_t cpus = variable->is_per_cpu ? (uint32_t)libbpf_num_possible_cpus() : 1;
	size_t stride = round_up(bpf_map__value_size(listing->map), sizeof(uint64_t));
	AUTO_FREE char *values = allocate(cpus * stride);
	AUTO_BUFFER struct buffer keys = { 0 };

	list_keys(listing, &keys);
	for (size_t at = 0; at < keys.size; at += listing->key_size)
		if (!bpf_map_lookup_elem(bpf_map__fd(listing->map), keys.bytes + at, values))
			for (uint32_t cpu = 0; cpu < cpus; cpu++)
				put_entry(listing, keys.bytes + at, cpu,
					  values + cpu * stride + variable->offset);
}

void variables_put(const struct buffer *variables, const struct bpf_object *object,
		   const struct variable_output *output)
{
	BUFFER_FOR_EACH (const struct variable, variable, variables) {
		const struct bpf_map *map;

		bpf_object__for_each_map (map, object) {
			struct listing listing = { variable, output, map, bpf_map__key_size(map) };

			if (!strcmp(bpf_map__name(map), variable->map))
				put_variable(&listing);
			buffer_deinit(&listing.record);
		}
	}
}
