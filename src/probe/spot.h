/* The addresses that a spec names. */
#pragma once

#include "probe/image.h"
#include "probe/spec.h"
#include "symbols/functions.h"

enum spot_kind {
	SPOT_ENTRY, /* where a call of the function begins, inlined or not */
	SPOT_INSIDE,
	SPOT_RETURN,	   /* a return instruction */
	SPOT_TAIL_CALL,	   /* a jump to the function `detail`, which returns in its place */
	SPOT_AFTER_RETURN, /* `address` is the entry, and the kernel catches the return */
	SPOT_MARKER,	   /* `detail` describes its arguments */
};

struct spot {
	enum spot_kind kind;
	/* Of the function or marker, as its source has it. */
	const char *name;
	uint64_t address, view;
	/* The one that holds the address. May be NULL, except in the kernel. */
	const struct elf_symbol *symbol;
	bool has_dwarf;
	struct function_copy copy;
	const char *detail;
	uint64_t semaphore;
	/* The probe stands this many bytes later, past instructions that change nothing it reads.
	 */
	uint64_t skid;
	/* The variables of all the function's blocks are wanted. */
	bool covers_function;
};

static inline bool spot_is_return(const struct spot *spot)
{
	return spot->kind >= SPOT_RETURN && spot->kind <= SPOT_AFTER_RETURN;
}

/* The last of the statements that share an address. */
#define LAST_VIEW UINT64_MAX

/* A probe, on its way from a spec to its spots. */
struct search {
	struct probe_spec spec;
	const char *module;
	struct image *image;
	bool is_glob;
	/* An array of struct spot. */
	struct buffer spots;
};

/* search.c. This finds the image, and the entries of the function if one is named. */
struct error *search_begin(struct search *search, struct prober *prober,
			   const struct probe_target *target, const char *text, bool is_listing);
/* Goes on to the spots, of which there will be at least one. */
struct error *search_finish(struct search *search);
void search_deinit(struct search *search);
#define AUTO_SEARCH __attribute__((cleanup(search_deinit)))
/* "handle+0x1c" */
const char *spot_address_text(const struct image *image, const struct spot *spot);

/* entries.c: one spot for each copy of each function that matches, continuations included. */
struct error *find_entries(struct search *search);
struct error *explain_unknown_function(const struct search *search);

/* Each of these replaces the entries. */
struct error *find_returns(struct search *search);
struct error *find_lines(struct search *search);
struct error *find_markers(struct search *search);

/* instructions.c. This checks the spec's offset from an entry. */
struct error *check_boundary(const struct search *search, const struct spot *entry);
/* Whether an instruction of the function, at `from` or later, jumps to `address`. */
bool is_jumped_to(const struct image *image, const struct elf_symbol *function, uint64_t address,
		  uint64_t from);
/* Why no probe in a program can stand for the spot, or NULL. It sets the spot's skid. */
const char *instruction_refusal(const struct image *image, struct spot *spot);

/* doubts.c: at most one line for a probe. */
void tell_of_doubts(const struct search *search);

/* ifunc.c: appends, as uint64_t, the addresses of the functions that a resolver stands for. */
void find_implementations(const struct image *image, const struct elf_symbol *resolver,
			  struct buffer *addresses);
