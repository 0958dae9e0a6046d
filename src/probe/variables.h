/* What can be read at a spot. */
#pragma once

#include "probe/spot.h"
#include "symbols/c_type.h"

struct variable {
	const char *name;
	struct c_type *type;
	struct storage storage;
	bool is_parameter;
	/* Nothing says what it is: `type` is a guess, and it prints in hex. */
	bool is_untyped;
	/* Zeroed unless it is from DWARF. */
	Dwarf_Die die, scope;
};

struct scene {
	struct vantage vantage;
	struct image *image;
	struct spot spot;
	/* An array of struct variable: the parameters, then the locals from the outermost in. */
	struct buffer variables;
	/* DWARF, BTF or a marker describes the parameters. */
	bool is_described;
	/* NULL if it is not known. */
	struct c_type *result;
};

/* variables.c */
void scene_init(struct scene *scene, struct image *image, const struct spot *spot);
void scene_deinit(struct scene *scene);
#define AUTO_SCENE __attribute__((cleanup(scene_deinit)))
/* Whether they cannot be found at the entry, and can once the prologue has stored them. */
bool parameters_wait_for_prologue(struct image *image, const struct spot *entry);

/* globals.c. These return false if there is none by that name. */
bool find_global(struct scene *scene, const char *name, struct variable *variable);
bool find_symbol(struct scene *scene, const char *name, struct variable *variable);
/* `kind` is C_STRUCT, C_UNION or C_ENUM for a tag, and C_VOID for any other name. */
struct c_type *find_type(struct scene *scene, enum c_kind kind, const char *name);
const struct term *locate_global(const struct vantage *vantage, uint64_t address);
