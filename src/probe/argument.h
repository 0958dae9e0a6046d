/* A probe's arguments: `[NAME=]EXPRESSION[:TYPE][@user]`. */
#pragma once

#include "probe/variables.h"

/* What an expression comes to at one spot. */
struct argument {
	const char *label;
	struct c_type *type;
	struct storage storage;
	bool is_untyped, is_hex;
	/* Its pointers lead into the kernel's memory. */
	bool leads_to_kernel;
};

/* argument.c. Even on failure, this gives a label. */
struct error *evaluate_argument(struct scene *scene, const char *place, const char *text,
				struct argument *argument);

/* operands.c: what an expression starts from. `place` is the spec's, for messages. */
struct error *operand_variable(struct scene *scene, const char *place, const char *name,
			       struct argument *argument);
struct error *operand_result(const struct scene *scene, struct argument *argument);
/* The word that the Nth argument, counted from 1, would be if all were words. */
struct error *operand_word(const struct scene *scene, int number, struct argument *argument);
struct error *operand_register(const struct scene *scene, const char *name,
			       struct argument *argument);

/* operations.c */
struct argument argument_of_variable(const struct scene *scene, const struct variable *variable);
/* The argument as a 64-bit number, or NULL. */
const struct term *argument_number(const struct argument *argument);
/* Makes it the object of that type at `address`, which was worked out from it. */
void move_to_memory(struct argument *argument, const struct term *address, struct c_type *type);
struct error *take_element(struct argument *argument, int64_t index);
struct error *take_member(struct argument *argument, const char *name);
void take_address(struct argument *argument);
void convert_argument(struct argument *argument, struct c_type *type);
struct error *convert_to_string(struct argument *argument);
struct error *convert_to_array(struct argument *argument, struct c_type *element, uint64_t count);

/* "did you mean 'b'? there are a, b and c". `names` is an array of char *. */
const char *offer_names(struct arena *arena, const char *typed, const struct buffer *names);

/* parameter.c: its type in the type model, and how its bytes are fetched. */
void make_parameter(const struct scene *scene, const struct argument *argument, struct field *field,
		    struct fetch *fetch);
