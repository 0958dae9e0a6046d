/* Builds the files of syscalls/ into the binary. The build lists them in description_files.h. */
#include "abi/abi.h"
#include "base/embed.h"

#define EMBEDDED(family) EMBED(description_##family, SYSCALLS_DIR "/" #family ".def")
#include "description_files.h"
#undef EMBEDDED

#define EMBEDDED(family) { "syscalls/" #family ".def", description_##family },
const struct description_file builtin_descriptions[] = {
#include "description_files.h"
	{ NULL, NULL },
};
