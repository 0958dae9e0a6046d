/* BTF into C types. */
#include <bpf/btf.h>

#include "symbols/c_type.h"

/* NULL for what has no name. */
static const char *name_at(const struct btf *btf, uint32_t offset)
{
	return offset ? btf__name_by_offset(btf, offset) : NULL;
}

static void read_members(struct c_type *type)
{
	const struct btf_type *source = btf__type_by_id(type->btf, type->btf_id);
	AUTO_BUFFER struct buffer members = { 0 };

	for (uint32_t i = 0; i < btf_vlen(source); i++) {
		const struct btf_member *from = &btf_members(source)[i];
		struct c_member member = { name_at(type->btf, from->name_off),
					   c_type_from_btf(type->arena, type->btf, from->type),
					   btf_member_bit_offset(source, i),
					   btf_member_bitfield_size(source, i) };

		BUFFER_PUSH(&members, member);
	}
	c_set_members(type, &members);
}

static void read_constants(struct c_type *type, const struct btf *btf,
			   const struct btf_type *source)
{
	AUTO_BUFFER struct buffer constants = { 0 };

	type->is_signed = btf_kflag(source);
	for (uint32_t i = 0; i < btf_vlen(source); i++) {
		bool is_wide = btf_is_enum64(source);
		uint32_t name =
			is_wide ? btf_enum64(source)[i].name_off : btf_enum(source)[i].name_off;

		c_add_constant(type, &constants, name_at(btf, name) ?: "?",
			       is_wide ? btf_enum64_value(&btf_enum64(source)[i])
				       : (uint64_t)btf_enum(source)[i].val);
	}
	c_set_constants(type, &constants);
}

static struct c_type *read_type(struct arena *arena, const struct btf *btf, uint32_t id, int depth)
{
	const struct btf_type *source = btf__type_by_id(btf, id);
	struct c_type *type;

	if (!source || depth++ > DEEPEST_DECLARATION)
		return c_void(arena);

	const char *name = name_at(btf, source->name_off);
	switch (btf_kind(source)) {
	case BTF_KIND_INT:
		type = c_integer(arena, source->size, btf_int_encoding(source) & BTF_INT_SIGNED);
		type->spelling = name ?: type->spelling;
		type->is_text = !strcmp(type->spelling, "char");
		return type;
	case BTF_KIND_FLOAT:
		return ARENA_NEW(arena, struct c_type, C_FLOAT, name ?: "float",
				 .size = source->size, .arena = arena);
	case BTF_KIND_PTR:
		return c_pointer_to(read_type(arena, btf, source->type, depth));
	case BTF_KIND_ARRAY:
		return c_array_of(read_type(arena, btf, btf_array(source)->type, depth),
				  btf_array(source)->nelems);
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		type = c_tagged(arena, btf_is_union(source) ? C_UNION : C_STRUCT, name,
				source->size);
		type->complete = read_members;
		type->btf = btf;
		type->btf_id = id;
		return type;
	case BTF_KIND_FWD:
		return c_tagged(arena, btf_kflag(source) ? C_UNION : C_STRUCT, name, 0);
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		type = c_tagged(arena, C_ENUM, name, source->size);
		read_constants(type, btf, source);
		return type;
	case BTF_KIND_FUNC_PROTO:
		return ARENA_NEW(arena, struct c_type, C_FUNCTION, "function", .arena = arena);
	case BTF_KIND_TYPEDEF:
		type = read_type(arena, btf, source->type, depth);
		type->spelling = name ?: type->spelling;
		return type;
	default:
		return btf_is_mod(source) || btf_is_var(source)
			       ? read_type(arena, btf, source->type, depth)
			       : c_void(arena);
	}
}

struct c_type *c_type_from_btf(struct arena *arena, const struct btf *btf, uint32_t id)
{
	return read_type(arena, btf, id, 0);
}
