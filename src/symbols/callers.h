/* Finds the calls of a function in machine code. */
#pragma once

#include "symbols/binary.h"

enum result_use {
	RESULT_NOT_CALLED,
	/* Or it is not plain that it is. Only on x86-64 is it ever. */
	RESULT_NOT_READ,
	RESULT_READ
};

/* What the code from `start` to `end` does with the result of its direct calls of `function`. */
enum result_use use_of_result(const struct binary *binary, uint64_t start, uint64_t end,
			      uint64_t function);
