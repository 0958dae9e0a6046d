/* uthash, and the one operation that it lacks. */
#pragma once

#include <uthash.h>

/* Empties a table whose handle is called `hh`, and passes each element to `destroy`. */
#define HASH_DESTROY(table, destroy)                              \
	do {                                                      \
		__typeof__(table) element_ = (table), following_; \
                                                                  \
		HASH_CLEAR(hh, table);                            \
		for (; element_; element_ = following_) {         \
			following_ = element_->hh.next;           \
			destroy(element_);                        \
		}                                                 \
	} while (0)
