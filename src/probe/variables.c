#include "probe/variables.h"

#include <bpf/btf.h>

#include "probe/marker.h"
#include "probe/names.h"
#include "symbols/convention.h"
#include "symbols/go.h"
#include "symbols/machine.h"

static void add_variable(struct scene *scene, Dwarf_Die *scope, Dwarf_Die *die)
{
	struct variable variable = { dwarf_diename(die), c_type_of_die(scene->image->arena, die),
				     .is_parameter = dwarf_tag(die) == DW_TAG_formal_parameter,
				     .die = *die, *scope };

	/* Go lists results among the parameters. */
	if (die_flag(die, DW_AT_variable_parameter))
		variable.is_parameter = false;

	uint64_t size = c_complete(variable.type)->size;
	/* gcc can put an inlined copy's entry after all of its code, where its registers hold other
	 * things. */
	bool is_stale = dwarf_tag(scope) == DW_TAG_inlined_subroutine &&
			variable_has_one_place(die) && !dwarf_haspc(scope, scene->vantage.address);

	if (is_stale)
		variable.storage = storage_absent(scene->image->arena, OPTIMIZED_OUT, size);
	else if (die_is_in_go(scope))
		variable.storage = go_variable_storage(&scene->vantage, die, variable.type);
	else
		variable.storage = variable_storage(&scene->vantage, die, size);
	BUFFER_PUSH(&scene->variables, variable);
}

static bool is_variable(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_formal_parameter ||
	       (dwarf_tag(die) == DW_TAG_variable && !dwarf_hasattr(die, DW_AT_declaration));
}

static Dwarf_Die copy_in(Dwarf_Die *scope, Dwarf_Die *original)
{
	FOR_EACH_DIE (die, scope)
		if (die_origin(&die).addr == original->addr)
			return die;
	return *original;
}

static bool is_visible(const struct scene *scene, Dwarf_Die *block)
{
	return scene->spot.covers_function || dwarf_haspc(block, scene->spot.address) > 0;
}

/* A copy of a function leaves out the variables that it has lost, and may reorder the rest. */
static void add_scope(struct scene *scene, Dwarf_Die *scope, int depth)
{
	Dwarf_Die origin = die_origin(scope);

	FOR_EACH_DIE (original, &origin) {
		if (is_variable(&original)) {
			Dwarf_Die die =
				origin.addr == scope->addr ? original : copy_in(scope, &original);

			add_variable(scene, scope, &die);
		}
	}
	FOR_EACH_DIE (die, scope) {
		int tag = dwarf_tag(&die);

		if (origin.addr != scope->addr && is_variable(&die) &&
		    !dwarf_hasattr(&die, DW_AT_abstract_origin))
			add_variable(scene, scope, &die);
		if (depth < DEEPEST_DECLARATION &&
		    (tag == DW_TAG_GNU_formal_parameter_pack ||
		     (tag == DW_TAG_lexical_block && is_visible(scene, &die))))
			add_scope(scene, &die, depth + 1);
	}
}

static bool is_called_as_declared(struct scene *scene)
{
	struct spot *spot = &scene->spot;

	return !copy_is_inlined(&spot->copy) && die_is_in_c(&spot->copy.die) &&
	       !(spot->symbol && is_clone_name(spot->symbol->name)) &&
	       die_number(&spot->copy.die, DW_AT_calling_convention, DW_CC_normal) == DW_CC_normal;
}

static const char *first_register(struct storage storage)
{
	return storage.parts->kind == PART_VALUE ? register_of_term(storage.parts->term) : NULL;
}

/*
 * Appends a struct storage for each parameter. Returns false if the convention does not say where
 * all of them are, or the compiler seems to have departed from it, as it may for a static function.
 */
static bool apply_convention(struct scene *scene, struct buffer *places)
{
	Dwarf_Die *function = &scene->spot.copy.die;
	struct calling_convention convention =
		convention_begin(scene->result, scene->image->is_kernel);

	BUFFER_FOR_EACH (struct variable, variable, &scene->variables) {
		if (!variable->is_parameter)
			continue;

		struct storage place = convention_next(&convention, variable->type);
		const char *told = first_register(variable->storage);
		/* gcc does not mark ms_abi, whose prologue stores to the caller's frame. */
		bool is_moved_out = first_register(place) && storage_is_memory(variable->storage) &&
				    !variable_is_in_own_frame(&variable->die, function);

		if ((told && told != first_register(place)) || is_moved_out ||
		    (!dwarf_hasattr(&variable->die, DW_AT_location) &&
		     !die_flag(function, DW_AT_external) && function_is_optimized(function))) {
			places->size = 0;
			return false;
		}
		BUFFER_PUSH(places, place);
	}
	return !convention.is_lost;
}

/* DWARF gives a variable's place in the frame as if it were there from the first instruction. */
static void correct_for_entry(struct scene *scene)
{
	AUTO_BUFFER struct buffer places = { 0 };
	size_t index = 0;

	if (is_called_as_declared(scene))
		apply_convention(scene, &places);
	BUFFER_FOR_EACH (struct variable, variable, &scene->variables) {
		bool has_place =
			variable->is_parameter && index++ < BUFFER_COUNT(&places, struct storage);

		/* An optimized caller may pass anything for a parameter that has no location. */
		if (variable_is_in_own_frame(&variable->die, &scene->spot.copy.outer) ||
		    (has_place && storage_is_all_absent(variable->storage) &&
		     !function_is_optimized(&scene->spot.copy.outer)))
			variable->storage =
				has_place ? BUFFER_ELEMENTS(&places, struct storage)[index - 1]
					  : storage_absent(scene->image->arena, UNAVAILABLE,
							   variable->type->size);
	}
}

static void add_from_dwarf(struct scene *scene)
{
	struct spot *spot = &scene->spot;

	scene->is_described = true;
	scene->result = (die_is_in_go(&spot->copy.die) ? go_result_type : c_type_of_die)(
		scene->image->arena, &spot->copy.die);
	add_scope(scene, &spot->copy.die, 0);
	if (scene->vantage.is_entry || (spot->kind == SPOT_ENTRY && copy_is_inlined(&spot->copy) &&
					function_is_optimized(&spot->copy.outer)))
		correct_for_entry(scene);
}

/* BTF has one prototype for a name, and says nothing of what becomes of parameters later. */
static void add_from_btf(struct scene *scene)
{
	struct image *image = scene->image;
	const struct elf_symbol *symbol = scene->spot.symbol;
	const struct btf *btf = kernel_types(image, symbol->module);
	int id = btf ? btf__find_by_name_kind(btf, symbol->name, BTF_KIND_FUNC) : -1;

	if (id < 0 || count_kernel_functions(image->prober, symbol->name, NULL) != 1)
		return;

	const struct btf_type *prototype = btf__type_by_id(btf, btf__type_by_id(btf, id)->type);
	scene->result = c_type_from_btf(image->arena, btf, prototype->type);
	scene->is_described = scene->spot.kind != SPOT_INSIDE;

	struct calling_convention convention = convention_begin(scene->result, true);
	for (int i = 0; scene->is_described && i < btf_vlen(prototype); i++) {
		const struct btf_param *parameter = &btf_params(prototype)[i];
		struct variable variable = { btf__name_by_offset(btf, parameter->name_off),
					     c_type_from_btf(image->arena, btf, parameter->type),
					     .is_parameter = true };

		variable.storage = convention_next(&convention, variable.type);
		if (parameter->name_off)
			BUFFER_PUSH(&scene->variables, variable);
	}
}

void scene_init(struct scene *scene, struct image *image, const struct spot *spot)
{
	Dwarf_Die *outer = &scene->spot.copy.outer;
	Dwarf_Addr entry = spot->symbol ? spot->symbol->address : 0;

	*scene = (struct scene){ .image = image, .spot = *spot };
	if (spot->has_dwarf && !copy_is_inlined(&spot->copy))
		entry = spot->copy.entry;
	scene->vantage = (struct vantage){
		image->arena,
		image->binary,
		spot->address,
		spot->view,
		outer,
		.is_entry = spot->address == entry && spot->kind <= SPOT_INSIDE &&
			    !(spot->symbol && strstr(spot->symbol->name, ".cold")),
		image->is_kernel,
		locate_global,
	};
	if (spot->has_dwarf)
		add_from_dwarf(scene);
	else if (!image->binary)
		add_from_btf(scene);
	if (spot->kind == SPOT_MARKER) {
		BUFFER_FOR_EACH (struct variable, variable, &scene->variables)
			variable->is_parameter = false;
		marker_variables(&scene->vantage, spot->detail, &scene->variables);
		scene->is_described = true;
	}
}

void scene_deinit(struct scene *scene)
{
	buffer_deinit(&scene->variables);
}

bool parameters_wait_for_prologue(struct image *image, const struct spot *entry)
{
	Dwarf_Die function = entry->copy.die;
	AUTO_BUFFER struct buffer places = { 0 };

	if (function_is_optimized(&function))
		return false;

	AUTO_SCENE struct scene scene;
	bool may_move_any = false;
	scene_init(&scene, image, entry);
	BUFFER_FOR_EACH (struct variable, variable, &scene.variables) {
		/* In C the prologue may also move one to another register, or out of the frame. */
		if (variable->is_parameter &&
		    (variable_is_in_own_frame(&variable->die, &function) || die_is_in_c(&function)))
			may_move_any = true;
	}
	return may_move_any &&
	       !(is_called_as_declared(&scene) && apply_convention(&scene, &places));
}
