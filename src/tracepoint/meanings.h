/* What a tracepoint's fields mean, as far as the way that the kernel prints them tells. */
#pragma once

#include <event-parse.h>

#include "base/arena.h"
#include "type/type.h"

/* The conversion with which the field prints as it is, such as "x" or "pI4 ...", or "". */
const char *field_conversion(const struct tep_format_field *field);
/* Gives an integer's type the names that the kernel has for its values or bits, if any. */
void name_field_values(const struct tep_format_field *field, struct arena *arena,
		       struct type *integer);
