/* The direct calls in a unit's machine code. */
#pragma once

#include "symbols/binary.h"

/* Keeps those of one unit at a time, since a glob asks about each of its functions. Zero it. */
struct callers {
	const void *unit;
	/* An array of struct call_site, by target. */
	struct buffer sites;
};

enum result_use {
	RESULT_NOT_CALLED,
	/* Or it is not plain that it is read, which it never is but on x86-64. */
	RESULT_NOT_READ,
	RESULT_READ
};

/* What the unit's code does with the result of the function at that address. */
enum result_use use_of_result(struct callers *callers, const struct binary *binary, Dwarf_Die *unit,
			      uint64_t function);
void callers_deinit(struct callers *callers);
