/* The ways in which a template can print a value: `$name:STYLE`. One line for each, by name. */
#pragma once

#include "strace/render.h"

// clang-format off
#define STYLES(X)                                                               \
	X(address)    /* where it is, or the address that it is */              \
	X(bare)	      /* an enum or flags, with no comment if it has no name */ \
	X(count)      /* how many elements it has */                            \
	X(cut)	      /* a name, cut like data */                               \
	X(hex)	      /* as `%#x` */                                            \
	X(hex_string) /* every byte as an escape */                             \
	X(plain)      /* with no rule, and no brackets around it */             \
	X(signed)     /* as `%d` */                                             \
	X(unsigned)   /* as `%u` */                                             \
	/* end */
// clang-format on

#define DECLARE_STYLE(name) style_function style_##name;
STYLES(DECLARE_STYLE)

style_function *find_style(const char *name);
