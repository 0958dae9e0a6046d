/* C's operators, on values whose bytes are known only at each hit. */
#include <inttypes.h>

#include "base/suggest.h"
#include "probe/argument.h"
#include "symbols/shown_type.h"

static void look_through_reference(struct argument *argument)
{
	if (argument->type->is_reference)
		move_to_memory(argument, argument_number(argument), argument->type->inner);
}

struct argument argument_of_variable(const struct scene *scene, const struct variable *variable)
{
	struct argument argument = { variable->name,	   variable->type,
				     variable->storage,	   variable->is_untyped,
				     variable->is_untyped, scene->image->is_kernel };

	look_through_reference(&argument);
	return argument;
}

static bool is_scalar(const struct c_type *type)
{
	return type->kind == C_INTEGER || type->kind == C_ENUM || type->kind == C_POINTER;
}

const struct term *argument_number(const struct argument *argument)
{
	const struct c_type *type = argument->type;
	const struct term *number = storage_number(type->arena, argument->storage);

	return type->is_signed && type->size
		       ? term_extend(type->arena, number, 8 * type->size, true)
		       : number;
}

/* What is worked out from a value that is absent is absent for the same reason. */
static void replace(struct argument *argument, struct c_type *type, struct storage storage)
{
	const char *lack = storage_lack(argument->storage);

	argument->storage = lack ? storage_absent(type->arena, lack, type->size) : storage;
	argument->type = type;
	argument->is_untyped = argument->is_hex = false;
}

void move_to_memory(struct argument *argument, const struct term *address, struct c_type *type)
{
	replace(argument, type,
		storage_memory(type->arena, address, c_complete(type)->size,
			       argument->leads_to_kernel));
}

static void narrow(struct argument *argument, uint64_t offset, struct c_type *type)
{
	argument->storage =
		storage_slice(type->arena, argument->storage, offset, c_complete(type)->size);
	argument->type = type;
	argument->is_untyped = argument->is_hex = false;
}

struct error *take_element(struct argument *argument, int64_t index)
{
	struct c_type *type = argument->type;

	if (type->kind != C_POINTER && type->kind != C_ARRAY)
		return failure(
			"'%s' is %s, not a pointer or an array; cast it, as in ((int *)%s)[0]",
			argument->label, argument->is_untyped ? "of no known type" : type->spelling,
			argument->label);
	if (!c_complete(type->inner)->size)
		return failure(
			"'%s' points to %s, whose contents are not known; cast it, as in %s:u8[16]",
			argument->label, type->inner->spelling, argument->label);

	uint64_t offset = (uint64_t)index * type->inner->size;
	if (type->kind == C_POINTER)
		move_to_memory(argument,
			       term_apply(type->arena, OP_ADD, argument_number(argument), offset),
			       type->inner);
	else if (type->count > 1 && (uint64_t)index >= type->count)
		return failure("'%s' has no element %" PRId64 ": it is %s", argument->label, index,
			       type->spelling);
	else
		narrow(argument, offset, type->inner);
	return NULL;
}

const char *offer_names(struct arena *arena, const char *typed, const struct buffer *names)
{
	enum {
		LONGEST_LIST = 1000
	};
	struct suggestion nearest = { .typed = typed };
	AUTO_BUFFER struct buffer list = { 0 };

	BUFFER_FOR_EACH (const char *const, name, names) {
		suggestion_consider(&nearest, *name);
		if (list.size > LONGEST_LIST)
			continue;
		buffer_append_string(&list, list.size ? ", " : "there is: ");
		buffer_append_string(&list, *name);
		buffer_append_string(&list, list.size > LONGEST_LIST ? ", ..." : "");
	}
	buffer_append_string(&list, list.size ? "" : "there are none");
	return arena_format(arena, "%s%.*s",
			    nearest.best ? arena_format(arena, "did you mean '%s'? ", nearest.best)
					 : "",
			    (int)list.size, list.bytes);
}

static void take_bit_field(struct argument *argument, const struct c_member *member)
{
	struct arena *arena = member->type->arena;
	const struct term *bits = NULL;
	struct field field;
	uint32_t size;

	if (place_bit_field(member, argument->type->size, &field, &size)) {
		argument->storage = storage_slice(arena, argument->storage, field.offset, size);
		bits = term_apply(arena, OP_SHIFT_RIGHT, storage_number(arena, argument->storage),
				  field.bit_shift);
	}
	replace(argument, member->type,
		storage_value(arena,
			      term_extend(arena, bits, member->bit_size, member->type->is_signed),
			      member->type->size));
}

struct error *take_member(struct argument *argument, const char *name)
{
	AUTO_BUFFER struct buffer members = { 0 };
	AUTO_BUFFER struct buffer names = { 0 };
	const struct c_member *found = NULL;

	if (argument->type->kind == C_POINTER || argument->type->kind == C_ARRAY)
		TRY(take_element(argument, 0));
	if (!c_has_members(argument->type))
		return failure("'%s' is %s, which has no member '%s'; cast it, as in ((struct TAG "
			       "*)%s)->%s",
			       argument->label,
			       argument->is_untyped ? "of no known type" : argument->type->spelling,
			       name, argument->label, name);

	/* A class's own members come after those of its bases, and hide them. */
	c_named_members(argument->type, &members);
	BUFFER_FOR_EACH (const struct c_member, member, &members) {
		BUFFER_PUSH(&names, member->name);
		if (!strcmp(member->name, name))
			found = member;
	}
	if (!found)
		return failure("no member '%s' in %s; %s", name, argument->type->spelling,
			       offer_names(argument->type->arena, name, &names));
	if (found->bit_size)
		take_bit_field(argument, found);
	else
		narrow(argument, found->bit_offset / 8, found->type);
	argument->label = name;
	look_through_reference(argument);
	return NULL;
}

/* NULL unless it is in memory. */
static const struct term *address_of(struct argument *argument)
{
	if (!storage_is_memory(argument->storage))
		return NULL;
	argument->leads_to_kernel = argument->storage.parts->is_kernel_memory;
	return argument->storage.parts->term;
}

static void make_pointer(struct argument *argument, const struct term *address,
			 struct c_type *inner)
{
	replace(argument, c_pointer_to(inner),
		storage_value(inner->arena, address, sizeof(void *)));
}

void take_address(struct argument *argument)
{
	make_pointer(argument, address_of(argument), argument->type);
}

void convert_argument(struct argument *argument, struct c_type *type)
{
	if (argument->type->kind == C_ARRAY && type->kind == C_POINTER)
		make_pointer(argument, address_of(argument), type->inner);
	else if (is_scalar(argument->type) && is_scalar(type) &&
		 !(argument->is_untyped && storage_is_memory(argument->storage)))
		replace(argument, type,
			storage_value(type->arena, argument_number(argument), type->size));
	else
		narrow(argument, 0, type);
}

/* Where a string or an array starts that the argument is, or points to. */
static struct error *find_start(struct argument *argument, const struct term **address)
{
	if (argument->type->kind == C_ARRAY ||
	    (argument->is_untyped && storage_is_memory(argument->storage)))
		*address = address_of(argument);
	else if (is_scalar(argument->type) && argument->type->size == sizeof(void *))
		*address = argument_number(argument);
	else
		return failure("'%s' is %s, not a pointer or an array; write &%s for its own bytes",
			       argument->label, argument->type->spelling, argument->label);
	return NULL;
}

struct error *convert_to_string(struct argument *argument)
{
	struct c_type *letter = c_integer(argument->type->arena, 1, false);
	const struct term *address = NULL;

	letter->is_text = true;
	if (argument->type->kind == C_ARRAY && argument->type->size) {
		narrow(argument, 0, c_array_of(letter, argument->type->size));
		return NULL;
	}
	TRY(find_start(argument, &address));
	make_pointer(argument, address, letter);
	return NULL;
}

struct error *convert_to_array(struct argument *argument, struct c_type *element, uint64_t count)
{
	const struct term *address = NULL;

	if (!count || count > LARGEST_SHOWN_OBJECT / element->size)
		return failure(
			"an array is from 1 element to %d bytes long; change the count of '%s'",
			LARGEST_SHOWN_OBJECT, argument->label);
	TRY(find_start(argument, &address));
	move_to_memory(argument, address, c_array_of(element, count));
	return NULL;
}
