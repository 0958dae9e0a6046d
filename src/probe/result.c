/* $retval: where a function's result is, if it still has one. */
#include "probe/argument.h"
#include "symbols/convention.h"
#include "symbols/go.h"

/*
 * LLVM drops the result of a static function if no caller needs it, or if it is a constant, and
 * does not say so. Only the callers can tell.
 */
static const char *lack_of_local_result(const struct scene *scene, const struct c_type *type)
{
	Dwarf_Die function = scene->spot.copy.die, unit;
	struct image *image = scene->image;

	if (image->is_kernel || die_flag(&function, DW_AT_external) ||
	    !function_is_optimized_by_llvm(&function) || !dwarf_diecu(&function, &unit, NULL, NULL))
		return NULL;

	enum result_use use =
		use_of_result(&image->callers, image->binary, &unit, scene->spot.copy.entry);
	if (use == RESULT_NOT_CALLED)
		return NULL;
	/* Of two words it may drop either, and move the other. */
	if (type->size > sizeof(uint64_t))
		return type->size > 2 * sizeof(uint64_t) ? NULL : UNAVAILABLE;
	return use == RESULT_READ ? NULL : UNAVAILABLE;
}

/* Why the result is not where C would have it, or NULL. */
static const char *lack_of_result(const struct scene *scene, const struct c_type *type)
{
	const struct spot *spot = &scene->spot;
	Dwarf_Die die = spot->copy.die;
	uint64_t convention = spot->has_dwarf
				      ? die_number(&die, DW_AT_calling_convention, DW_CC_normal)
				      : DW_CC_normal;

	/* These may have dropped a result that no caller uses. */
	if ((spot->symbol && strstr(spot->symbol->name, ".isra")) || convention == DW_CC_nocall)
		return OPTIMIZED_OUT;
	if (!spot->has_dwarf)
		return NULL;
	/* Other languages and conventions agree with C's only on a scalar that fits in a word. */
	if ((!die_is_in_c(&die) || convention != DW_CC_normal) &&
	    (type->kind >= C_ARRAY || type->size > sizeof(uint64_t)))
		return UNAVAILABLE;
	return lack_of_local_result(scene, type);
}

static struct storage result_storage(const struct scene *scene, struct c_type *type)
{
	const struct spot *spot = &scene->spot;
	struct arena *arena = scene->image->arena;
	Dwarf_Die die = spot->copy.die;

	if (spot->kind == SPOT_TAIL_CALL)
		return storage_absent(arena,
				      spot->detail
					      ? arena_format(arena, "tail call to %s", spot->detail)
					      : "tail call",
				      type->size);
	if (spot->has_dwarf && die_is_in_go(&die))
		return go_result_storage(arena, &die);

	const char *lack = lack_of_result(scene, c_complete(type));
	return lack ? storage_absent(arena, lack, type->size)
		    : convention_result(type, scene->image->is_kernel);
}

struct error *operand_result(const struct scene *scene, struct argument *argument)
{
	struct c_type *type = scene->result ?: c_integer(scene->image->arena, sizeof(long), false);

	if (!spot_is_return(&scene->spot))
		return usage_error("$retval is known only at a return; write %s%%return",
				   scene->spot.name);
	if (type->kind == C_VOID)
		return failure("'%s' returns nothing; leave $retval out", scene->spot.name);
	*argument = argument_of_variable(scene, &(struct variable){ "retval", type,
								    result_storage(scene, type),
								    .is_untyped = !scene->result });
	return NULL;
}
