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

/* Why the result is not where C would have it, or NULL. */
static const char *lack_of_result(const struct scene *scene, const struct c_type *type)
{
	const struct spot *spot = &scene->spot;
	Dwarf_Die die = spot->copy.die;

	if (spot->kind == SPOT_TAIL_CALL)
		return spot->detail ? arena_format(type->arena, "tail call to %s", spot->detail)
				    : "tail call";
	/* These may have dropped a result that no caller uses. */
	if ((spot->symbol && strstr(spot->symbol->name, ".isra")) ||
	    (spot->has_dwarf && die_number(&die, DW_AT_calling_convention, 0) == DW_CC_nocall))
		return OPTIMIZED_OUT;
	return spot->has_dwarf && !die_is_in_c(&die) && c_has_members(type) ? UNAVAILABLE : NULL;
}

struct error *operand_result(const struct scene *scene, struct argument *argument)
{
	struct c_type *type = scene->result ?: c_integer(scene->image->arena, sizeof(long), false);
	struct variable result = { "retval", type, .is_untyped = !scene->result };
	const char *lack = lack_of_result(scene, type);

	if (!spot_is_return(&scene->spot))
		return usage_error("$retval is known only at a return; write %s%%return",
				   scene->spot.name);
	if (type->kind == C_VOID)
		return failure("'%s' returns nothing; leave $retval out", scene->spot.name);
	result.storage = lack ? storage_absent(type->arena, lack, type->size)
			      : convention_result(type, scene->image->is_kernel);
	*argument = argument_of_variable(scene, &result);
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
