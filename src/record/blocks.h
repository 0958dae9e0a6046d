/* A recording's outer layer: a signature, and then blocks that are compressed and checksummed. */
#pragma once

#include <stdio.h>
#include <zstd.h>

#include "base/buffer.h"
#include "base/error.h"

enum {
	/* docs/recordings.md says when to raise it. */
	RECORDING_VERSION = 1,
	/* A block has room for the largest event, which takes a quarter of the largest ring. */
	LARGEST_BLOCK = 320 << 20,
};

/* The first byte of a block's contents. */
enum block_kind {
	BLOCK_OPENING,
	BLOCK_DEFINITIONS,
	BLOCK_EVENTS,
	BLOCK_CLOSING,
};

void put_signature(struct buffer *out);
void put_block(ZSTD_CCtx *compressor, const struct buffer *contents, struct buffer *out);

struct block_reader {
	FILE *file;
	/* For messages. */
	const char *name;
	/* Where in the file the latest block starts, and where it ends. */
	uint64_t start, end;
	struct buffer packed, contents;
	ZSTD_DCtx *decompressor;
};

/* Checks the signature. The reader needs block_reader_deinit() even if that fails. */
struct error *block_reader_init(struct block_reader *reader, FILE *file, const char *name);
void block_reader_deinit(struct block_reader *reader);

/* Fills `contents`, or leaves it empty if no whole block is left. */
struct error *read_block(struct block_reader *reader);
/* The error for a fault in the latest block. */
struct error *block_damage(const struct block_reader *reader, const char *fault);
