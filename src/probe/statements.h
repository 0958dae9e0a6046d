/* Source lines, and the addresses at which their statements begin. */
#pragma once

#include "probe/spot.h"

struct statement {
	int line;
	uint64_t address, view;
	/* The copy of the function in whose source the line is. */
	struct function_copy owner;
	int column;
};

/* The lines of one function, or of one file. */
struct listing {
	/* As DWARF has them. `directory` may be NULL. */
	const char *path, *directory;
	/* NULL for a file. */
	const char *function;
	/* What the spec's line numbers count from. */
	int origin;
	/* An array of struct statement: where each line begins in each owner, by line. */
	struct buffer statements;
};

/* Appends a struct listing for each function or file that the search names. */
struct error *find_listings(const struct search *search, struct buffer *listings);
void listings_deinit(struct buffer *listings);
#define AUTO_LISTINGS __attribute__((cleanup(listings_deinit)))

/* Adds the entries that an inlined copy has besides its first, as in an unrolled loop. */
void add_repeated_entries(struct search *search);

/* Appends the file's lines, as char *. */
struct error *read_source(const struct image *image, const struct listing *listing,
			  struct buffer *lines);

/* repeats.c: leaves, of all the statements, those at which a line begins. */
void keep_line_beginnings(const struct image *image, struct buffer *statements);

/* A later line of the same file that begins at that address too, or else an earlier one, or 0. */
int line_sharing_address(const struct statement *statement);
/* Where the function's first statement begins, or 0. */
uint64_t end_of_prologue(struct function_copy *function);
/* Whether the position in the source comes twice more, at even steps. */
bool recurs_evenly(Dwarf_Die *outer, uint64_t address);
