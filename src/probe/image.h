/* The code that a probe is in: a program, a library, the kernel or a module. */
#pragma once

#include "base/memory.h"
#include "probe/probe.h"
#include "symbols/callers.h"
#include "symbols/location.h"

struct image {
	struct prober *prober;
	struct arena *arena;
	/* As it was typed, or for the running kernel "the kernel". */
	const char *name;
	bool is_kernel;
	/* NULL for the running kernel, which is known from kallsyms and BTF alone. */
	struct binary *binary;
	const struct symbol_table *symbols;
	/* For a module's file, its name. */
	const char *module;
	/* A kernel's file is of the build that is running. */
	bool is_running;

	struct callers callers;
	struct symbol_table kallsyms;
	/* An array of struct module_types. */
	struct buffer types;
	/* Regions of the kernel that have been looked up. */
	struct buffer bounds;
	/* A symbol of the file, and where the running kernel has it. */
	const struct elf_symbol *anchor;
	uint64_t anchor_address;
	struct image *next;
};

/* image.c */
struct error *image_of_file(struct prober *prober, const char *name, struct image **image);
struct image *image_create(struct prober *prober, const char *name);
struct image *image_named(const struct prober *prober, const char *name);

static inline Dwarf *image_dwarf(const struct image *image)
{
	return image->binary ? binary_dwarf(image->binary) : NULL;
}

/* Says that `what` needs debug information, and where to get it. */
struct error *lacks_debug_information(const struct image *image, const char *what);
/* The words that select this image on the command line of `calltap probe`, with a space after. */
const char *image_option(const struct image *image);

/* kernel.c */
struct error *image_of_running_kernel(struct prober *prober, struct image **image);
/* Gives NULL if there is no vmlinux with debug information. */
struct error *image_of_vmlinux(struct prober *prober, struct image **image);
/* For a kernel's or a module's file. */
struct error *check_kernel_build(struct image *image);
void forget_kernel_types(struct image *image);
/* `module` may be NULL. Returns NULL if there is no BTF. */
const struct btf *kernel_types(struct image *image, const char *module);
/* How many of the running kernel's functions have that name. */
size_t count_kernel_functions(struct prober *prober, const char *name, const char *module);
/* Where an address of the image is in the running kernel, or 0 if that is not known. */
uint64_t kernel_address(struct image *image, uint64_t address);
/* Only on x86-64, and from the code in a vmlinux, can that be told. */
bool is_known_notrace(const struct image *image, const struct elf_symbol *function);
bool is_per_cpu(struct image *image, uint64_t address);
/* Why the kernel cannot be probed there, or NULL. */
const char *kernel_refusal(struct image *image, uint64_t address);
