/* calltap's commands. Each gets the arguments from its own name on, and returns an exit status. */
#pragma once

int trace_main(int argc, char **argv);
int strace_main(int argc, char **argv);
int probe_main(int argc, char **argv);
int list_main(int argc, char **argv);
int doctor_main(int argc, char **argv);
int complete_main(int argc, char **argv);
int manual_main(int argc, char **argv);

struct subcommand {
	const char *name;
	int (*main)(int argc, char **argv);
	/* NULL if it has no options. */
	const struct option_group *const *groups;
};

/* Up to one with no name. */
extern const struct subcommand subcommands[];
/* Returns NULL if there is none. */
const struct subcommand *find_subcommand(const char *name);

struct dialect;
int trace_in_dialect(const struct dialect *dialect, int argc, char **argv);

extern const char usage_text[], examples_text[];
void print_short_help(void);
void print_help(void);
