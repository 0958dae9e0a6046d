/* A program's ELF object. */
#pragma once

#include "program/program.h"

/* Fills in `elf` and `hides`, and checks that calltap can run the object. */
struct error *object_read(struct program *program, const struct compiler *compiler);
struct error *object_open(const struct program *program, struct bpf_object **object);
void object_close(struct bpf_object **object);

/* libbpf says why something fails only in its messages, so the first of them is kept. */
void listen_to_libbpf(bool is_verbose);
/* Since then. With no message, it gives errno's. */
const char *libbpf_complaint(void);
