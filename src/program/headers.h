/* The headers that programs are compiled against. They are in memory, and never on a disk. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Where clang finds them, through its overlay. */
#define HEADER_DIRECTORY "/calltap/include"

struct builtin_header {
	const char *name;
	const char *text;
};

/* All but vmlinux.h, up to one with no name. */
extern const struct builtin_header builtin_headers[];

struct headers {
	/* An array of the fds that clang must inherit. */
	struct buffer fds;
	/* The one to give to -ivfsoverlay. */
	int overlay;
};

struct error *headers_init(struct headers *headers);
void headers_deinit(struct headers *headers);
