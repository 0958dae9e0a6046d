/* What Go's compiler leaves out of its DWARF. */
#pragma once

#include "symbols/c_type.h"
#include "symbols/location.h"

/* Like variable_storage(). Go's pieces leave out a struct's padding, or have it in wrong places. */
struct storage go_variable_storage(const struct vantage *vantage, Dwarf_Die *variable,
				   struct c_type *type);

/* Several results make one struct. */
struct c_type *go_result_type(struct arena *arena, Dwarf_Die *function);
/* Where the results are as the function returns. */
struct storage go_result_storage(struct arena *arena, Dwarf_Die *function);
