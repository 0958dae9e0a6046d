/* Global variables and types, by name. */
#include <bpf/btf.h>
#include <sys/param.h>

#include "base/memory.h"
#include "probe/names.h"
#include "probe/variables.h"
#include "symbols/machine.h"
#include "symbols/mentions.h"

/* In a file that can be loaded anywhere, that is found from where the probe itself is. */
static const struct term *loaded_address(const struct scene *scene, uint64_t address)
{
	struct arena *arena = scene->image->arena;

	if (scene->image->binary->header.e_type == ET_EXEC)
		return term_constant(arena, address);
	if (scene->spot.kind == SPOT_AFTER_RETURN)
		return NULL;
	return term_apply(arena, OP_ADD, register_term(arena, machine->instruction_pointer),
			  address - scene->spot.address - scene->spot.skid);
}

const struct term *locate_global(const struct vantage *vantage, uint64_t address)
{
	const struct scene *scene = container_of(vantage, const struct scene, vantage);
	struct image *image = scene->image;

	if (image->is_kernel) {
		uint64_t loaded = is_per_cpu(image, address) ? 0 : kernel_address(image, address);

		return loaded ? term_constant(image->arena, loaded) : NULL;
	}

	uint64_t slot = binary_indirection(image->binary, address);
	return slot ? term_load(image->arena, loaded_address(scene, slot), sizeof(void *), false)
		    : loaded_address(scene, address);
}

struct lookup {
	struct name_pattern pattern;
	int tag;
	bool takes_extern;
	Dwarf_Die found;
};

static bool is_wanted(const struct lookup *lookup, Dwarf_Die *die)
{
	int tag = dwarf_tag(die);
	bool is_class = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;

	if (tag != lookup->tag && !(is_class && lookup->tag == DW_TAG_structure_type) &&
	    !((is_class || tag == DW_TAG_base_type) && lookup->tag == DW_TAG_typedef))
		return false;
	if (tag == DW_TAG_variable ? !lookup->takes_extern && !dwarf_hasattr(die, DW_AT_location) &&
					     !dwarf_hasattr(die, DW_AT_const_value)
				   : dwarf_hasattr(die, DW_AT_declaration))
		return false;
	return name_matches(&lookup->pattern, dwarf_diename(die) ?: "") ||
	       name_matches(&lookup->pattern, die_string(die, DW_AT_linkage_name) ?: "");
}

static bool look_in(struct lookup *lookup, Dwarf_Die *scope, int depth)
{
	FOR_EACH_DIE (die, scope) {
		if (is_wanted(lookup, &die)) {
			lookup->found = die;
			return true;
		}
		if (dwarf_tag(&die) == DW_TAG_namespace && depth < DEEPEST_DECLARATION &&
		    look_in(lookup, &die, depth + 1))
			return true;
	}
	return false;
}

/* The spot's own unit comes first. Of other units' static variables, only a sole one will do. */
static bool look_up(struct scene *scene, int tag, const char *name, bool takes_extern,
		    Dwarf_Die *found)
{
	const struct image *image = scene->image;
	struct lookup lookup = { name_pattern_for(image->arena, name), tag, takes_extern };
	struct mentions mentions;
	Dwarf_Die own;
	int statics = 0;

	if (scene->spot.has_dwarf && dwarf_diecu(&scene->spot.copy.outer, &own, NULL, NULL) &&
	    look_in(&lookup, &own, 0)) {
		*found = lookup.found;
		return true;
	}
	mentions_init(&mentions, image_dwarf(image), image->is_kernel ? name : NULL);
	FOR_EACH_UNIT (unit, image_dwarf(image)) {
		if (!unit_may_mention(&mentions, &unit) || !look_in(&lookup, &unit, 0))
			continue;
		*found = lookup.found;
		if (tag != DW_TAG_variable || die_flag(found, DW_AT_external))
			return true;
		statics++;
	}
	return statics == 1;
}

bool find_symbol(struct scene *scene, const char *name, struct variable *variable)
{
	const struct image *image = scene->image;
	const struct elf_symbol *symbol = symbol_named(image->symbols, name);

	if (!symbol)
		return false;

	bool is_narrow = image->binary && symbol->size && symbol->size < sizeof(long) &&
			 powerof2(symbol->size);
	*variable = (struct variable){
		name, c_integer(image->arena, is_narrow ? symbol->size : sizeof(long), false),
		.is_untyped = true
	};
	variable->storage =
		storage_memory(image->arena, locate_global(&scene->vantage, symbol->address),
			       variable->type->size, image->is_kernel);
	return true;
}

/* kallsyms has no sizes, without which even the width of a value would be a guess. */
static bool is_sole_object(const struct image *image, const char *name)
{
	int count = 0;

	FOR_EACH_SYMBOL (symbol, image->symbols)
		count += symbol->kind == SYMBOL_DATA && !strcmp(symbol->name, name);
	return image->binary && count == 1;
}

/* One that is defined elsewhere, as is a library's that the loader copies into the program. */
static bool find_extern(struct scene *scene, const char *name, struct variable *variable)
{
	struct arena *arena = scene->image->arena;
	Dwarf_Die die;

	if (!is_sole_object(scene->image, name) || !find_symbol(scene, name, variable))
		return false;

	uint64_t size = symbol_named(scene->image->symbols, name)->size;
	struct c_type *declared = look_up(scene, DW_TAG_variable, name, true, &die)
					  ? c_complete(c_type_of_die(arena, &die))
					  : NULL;

	variable->is_untyped = !declared || declared->size != size;
	if (!variable->is_untyped)
		variable->type = declared;
	else if (size && size != variable->type->size)
		variable->type = c_array_of(c_integer(arena, 1, false), size);
	variable->storage = storage_slice(arena, variable->storage, 0, variable->type->size);
	return true;
}

bool find_global(struct scene *scene, const char *name, struct variable *variable)
{
	Dwarf_Die die;

	if (!look_up(scene, DW_TAG_variable, name, false, &die))
		return find_extern(scene, name, variable);
	*variable = (struct variable){ name, c_type_of_die(scene->image->arena, &die), .die = die };
	variable->storage =
		variable_storage(&scene->vantage, &die, c_complete(variable->type)->size);
	return true;
}

struct c_type *find_type(struct scene *scene, enum c_kind kind, const char *name)
{
	static const struct {
		int dwarf, btf;
	} tags[] = {
		[C_VOID] = { DW_TAG_typedef, BTF_KIND_TYPEDEF },
		[C_ENUM] = { DW_TAG_enumeration_type, BTF_KIND_ENUM },
		[C_STRUCT] = { DW_TAG_structure_type, BTF_KIND_STRUCT },
		[C_UNION] = { DW_TAG_union_type, BTF_KIND_UNION },
	};
	struct image *image = scene->image;
	Dwarf_Die die;

	if (image->binary)
		return look_up(scene, tags[kind].dwarf, name, false, &die)
			       ? c_type_from_die(image->arena, &die)
			       : NULL;

	const struct btf *btf = kernel_types(image, scene->spot.symbol->module);
	int id = btf ? btf__find_by_name_kind(btf, name, tags[kind].btf) : -1;
	if (btf && id < 0 && kind == C_VOID)
		id = btf__find_by_name_kind(btf, name, BTF_KIND_INT);
	return id < 0 ? NULL : c_type_from_btf(image->arena, btf, id);
}
