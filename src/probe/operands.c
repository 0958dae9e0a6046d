/* What an argument's expression starts from. */
#include "probe/argument.h"
#include "symbols/convention.h"
#include "symbols/machine.h"

static struct argument untyped(const struct scene *scene, const char *label,
			       const struct term *value, uint64_t size)
{
	struct arena *arena = scene->image->arena;

	return argument_of_variable(scene, &(struct variable){ label, c_integer(arena, size, false),
							       storage_value(arena, value, size),
							       .is_untyped = true });
}

static struct error *explain_unknown_variable(const struct scene *scene, const char *place,
					      const char *name)
{
	const struct image *image = scene->image;
	AUTO_BUFFER struct buffer names = { 0 };

	if (!scene->is_described)
		return lacks_debug_information(
			image,
			arena_format(image->arena, "'%s' (unlike %%REGISTER or $arg1)", name));
	BUFFER_FOR_EACH (const struct variable, variable, &scene->variables)
		if (variable->name)
			BUFFER_PUSH(&names, variable->name);
	return failure(
		"no variable '%s' at %s; %s (list them: calltap probe %s-V '%s')%s", name, place,
		offer_names(image->arena, name, &names), image_option(image), place,
		image->binary
			? ""
			: "; locals and globals need the kernel's debug package, or @SYMBOL:TYPE");
}

struct error *operand_variable(struct scene *scene, const char *place, const char *name,
			       struct argument *argument)
{
	struct variable found = { 0 };

	BUFFER_FOR_EACH (const struct variable, variable, &scene->variables)
		if (variable->name && !strcmp(variable->name, name))
			found = *variable;
	if (found.name && spot_is_return(&scene->spot))
		return failure("'%s' is gone when %s returns; ask for it in a probe on the entry",
			       name, scene->spot.name);
	if (!found.name && !find_global(scene, name, &found))
		return explain_unknown_variable(scene, place, name);
	*argument = argument_of_variable(scene, &found);
	return NULL;
}

struct error *operand_word(const struct scene *scene, int number, struct argument *argument)
{
	struct arena *arena = scene->image->arena;
	struct calling_convention convention =
		convention_begin(c_void(arena), scene->image->is_kernel);
	struct c_type *word = c_integer(arena, sizeof(long), false);

	if (!scene->vantage.is_entry || copy_is_inlined(&scene->spot.copy) ||
	    (scene->spot.has_dwarf && die_is_in_go(scene->vantage.function)))
		return failure("$arg%d is known only at the entry of a C function that is not "
			       "inlined; name the variable",
			       number);
	for (int i = 1; i < number; i++)
		convention_next(&convention, word);
	*argument = untyped(scene, arena_format(arena, "arg%d", number),
			    storage_number(arena, convention_next(&convention, word)), word->size);
	return NULL;
}

struct error *operand_register(const struct scene *scene, const char *name,
			       struct argument *argument)
{
	struct arena *arena = scene->image->arena;
	AUTO_BUFFER struct buffer names = { 0 };
	uint8_t size;
	int number = register_named(name, &size);

	if (number >= 0) {
		*argument = untyped(scene, name, register_term(arena, number), size);
		return NULL;
	}
	for (const struct machine_register *each = machine->registers; each->name; each++)
		BUFFER_PUSH(&names, each->name);
	return usage_error("no register '%s'; %s", name, offer_names(arena, name, &names));
}
