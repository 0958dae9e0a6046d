/* calltap's commands. Each gets the arguments from its own name on, and returns an exit status. */
#pragma once

int trace_main(int argc, char **argv);
int strace_main(int argc, char **argv);
int probe_main(int argc, char **argv);
int list_main(int argc, char **argv);
int doctor_main(int argc, char **argv);

struct dialect;
int trace_in_dialect(const struct dialect *dialect, int argc, char **argv);

void print_short_help(void);
void print_help(void);
