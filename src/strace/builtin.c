/* Builds the files of syscalls/strace/ into the binary. The build lists them in rule_files.h. */
#include "base/embed.h"
#include "strace/rules.h"

#define EMBEDDED(family) EMBED(rules_##family, SYSCALLS_DIR "/strace/" #family ".fmt")
#include "rule_files.h"
#undef EMBEDDED

#define EMBEDDED(family) { "syscalls/strace/" #family ".fmt", rules_##family },
const struct description_file builtin_strace_rules[] = {
#include "rule_files.h"
	{ NULL, NULL },
};
