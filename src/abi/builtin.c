/* Builds the files of syscalls/ into the binary. The build lists them in description_files.h. */
#include "abi/abi.h"

#define DESCRIPTION(family)                                      \
	__asm__(".pushsection .rodata\n"                         \
		".hidden description_" #family "\n"              \
		"description_" #family ":\n"                     \
		".incbin \"" SYSCALLS_DIR "/" #family ".def\"\n" \
		".byte 0\n"                                      \
		".popsection");                                  \
	extern const char description_##family[] __attribute__((visibility("hidden"), aligned(1)));
#include "description_files.h"
#undef DESCRIPTION

#define DESCRIPTION(family) { "syscalls/" #family ".def", description_##family },
const struct description_file builtin_descriptions[] = {
#include "description_files.h"
	{ NULL, NULL },
};
