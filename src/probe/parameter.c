/* An argument into a point's parameter. */
#include "probe/argument.h"
#include "symbols/shown_type.h"

enum {
	/* Each piece takes ops of a plan. */
	LARGEST_IN_PIECES = 512
};

static struct type *copy_type(struct arena *arena, const struct type *type)
{
	return arena_copy(arena, type, sizeof(*type));
}

static const struct type *mark_absent(struct arena *arena, const struct type *type,
				      struct storage storage);

/* Only a struct's fields can be absent by themselves, so elements become fields. */
static const struct type *mark_absent_elements(struct arena *arena, const struct type *array,
					       struct storage storage)
{
	uint32_t count = array->length->value;
	struct field *fields = arena_allocate(arena, count * sizeof(*fields));

	for (uint32_t i = 0; i < count; i++)
		fields[i] = (struct field){ harmless_name(arena, arena_format(arena, "%u", i)),
					    array->inner, i * array->inner->size };
	return mark_absent(arena,
			   ARENA_NEW(arena, struct type, TYPE_STRUCT, array->size, 1,
				     .count = count, .fields = fields),
			   storage);
}

/* The zeros that stand in for absent bytes must never show. */
static const struct type *mark_absent(struct arena *arena, const struct type *type,
				      struct storage storage)
{
	const char *lack = storage_lack(storage);

	if (!lack || type->kind == TYPE_ABSENT)
		return type;
	if (type->kind == TYPE_ARRAY && !storage_is_all_absent(storage))
		return mark_absent_elements(arena, type, storage);
	if (type->kind != TYPE_STRUCT || storage_is_all_absent(storage))
		return absent_type(arena, lack);

	struct type *marked = copy_type(arena, type);
	struct field *fields = arena_copy(arena, type->fields, type->count * sizeof(*fields));
	for (struct field *field = fields; field < fields + type->count; field++)
		field->type = mark_absent(
			arena, field->type,
			storage_slice(arena, storage, field->offset, field->type->size));
	marked->fields = fields;
	return marked;
}

static struct abi *describing_abi(const struct prober *prober)
{
	struct error *error = prober->abis ? abi_set_wait(prober->abis) : NULL;

	error_destroy(error);
	return prober->abis && !error ? prober->abis->abis[host_abis[0]] : NULL;
}

static const struct type *type_of(const struct scene *scene, const struct argument *argument)
{
	struct arena *arena = scene->image->arena;
	struct type_style style = { .follows_strings = true };

	if (argument->type->kind >= C_ARRAY && !storage_lack(argument->storage))
		style.abi = describing_abi(scene->image->prober);

	struct type *type = copy_type(arena, shown_type(argument->type, &style));
	if (argument->is_hex && type->kind == TYPE_INTEGER) {
		type->meaning = MEANING_HEX;
	} else if (argument->is_hex && type->kind == TYPE_ARRAY) {
		struct type *element = copy_type(arena, type->inner);

		element->meaning = MEANING_HEX;
		type->inner = element;
	}
	return type;
}

void make_parameter(const struct scene *scene, const struct argument *argument, struct field *field,
		    struct fetch *fetch)
{
	struct arena *arena = scene->image->arena;
	struct storage storage = argument->storage;
	const struct type *type = storage_is_all_absent(storage)
					  ? absent_type(arena, storage_lack(storage))
					  : type_of(scene, argument);
	AUTO_BUFFER struct buffer pieces = { 0 };

	*fetch = (struct fetch){ .is_kernel_memory = argument->leads_to_kernel };
	if (type->kind > TYPE_POINTER && storage_is_memory(storage)) {
		fetch->is_kernel_memory = storage.parts->is_kernel_memory;
		storage = storage_value(arena, storage.parts->term, sizeof(void *));
		type = ARENA_NEW(arena, struct type, TYPE_POINTER, sizeof(void *), sizeof(void *),
				 .is_big_endian = HOST_IS_BIG_ENDIAN, .is_place = true,
				 .inner = type);
	} else {
		type = type->size > LARGEST_IN_PIECES ? absent_type(arena, UNAVAILABLE)
						      : mark_absent(arena, type, storage);
	}
	if (type->kind != TYPE_ABSENT)
		storage_pieces(arena, storage, &pieces);
	BUFFER_FOR_EACH (const struct piece, piece, &pieces)
		if (!piece->term)
			type = absent_type(arena, UNAVAILABLE);
	fetch->pieces = arena_copy(arena, pieces.bytes, pieces.size);
	fetch->count = type->kind == TYPE_ABSENT ? 0 : BUFFER_COUNT(&pieces, struct piece);
	*field = (struct field){ harmless_name(arena, argument->label), type };
}
