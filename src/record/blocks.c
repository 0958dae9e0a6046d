#include "record/blocks.h"

#include <endian.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/memory.h"

enum {
	COMPRESSION_LEVEL = 1
};

/* As in PNG, a transfer that takes the file for text spoils its first bytes. */
#define MAGIC "\211calltap\r\n\32\n"

struct signature {
	char magic[sizeof(MAGIC) - 1];
	uint32_t version;
};

/* The size stands twice, so that damage to it is not taken for the end of a cut file. */
struct block_header {
	uint32_t size, inverted_size;
};

void put_signature(struct buffer *out)
{
	struct signature signature = { .version = htole32(RECORDING_VERSION) };

	memcpy(signature.magic, MAGIC, sizeof(signature.magic));
	BUFFER_PUSH(out, signature);
}

void put_block(ZSTD_CCtx *compressor, const struct buffer *contents, struct buffer *out)
{
	size_t room = ZSTD_compressBound(contents->size);
	struct block_header header;
	char *start = buffer_reserve(out, sizeof(header) + room);

	ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
	ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, true);

	size_t size = ZSTD_compress2(compressor, start + sizeof(header), room, contents->bytes,
				     contents->size);
	if (ZSTD_isError(size))
		out_of_memory();
	header.size = htole32((uint32_t)size);
	header.inverted_size = ~header.size;
	memcpy(start, &header, sizeof(header));
	out->size += sizeof(header) + size;
}

static struct error *check_input(const struct block_reader *reader)
{
	return ferror(reader->file) ? failure("cannot read '%s': %m", reader->name) : NULL;
}

static struct error *explain_foreign(const char *name, const char *start, size_t size)
{
	if (!size)
		return failure("'%s' is empty; make a recording with: calltap record", name);
	if (!strncmp(start, "PERFILE2", strlen("PERFILE2")))
		return failure("'%s' is a recording of perf's; read it with: perf trace -i", name);
	if (memmem(start, size, "calltap\n\32", strlen("calltap\n\32")) ||
	    memmem(start, size, "calltap\r", strlen("calltap\r")))
		return failure("'%s' is damaged from its first bytes on, as if it was copied as "
			       "text; copy it again as a binary file",
			       name);
	return failure("'%s' is not a calltap recording; make one with: calltap record", name);
}

struct error *block_reader_init(struct block_reader *reader, FILE *file, const char *name)
{
	struct signature signature = { 0 };
	size_t size = fread(&signature, 1, sizeof(signature), file);

	*reader = (struct block_reader){ file, name, .end = size };
	TRY(check_input(reader));
	if (!size || memcmp(signature.magic, MAGIC, MIN(size, sizeof(signature.magic))) != 0)
		return explain_foreign(name, (const char *)&signature, size);

	uint32_t version = le32toh(signature.version);
	if (version > RECORDING_VERSION)
		return failure("'%s' has format version %" PRIu32
			       ", and this calltap reads up to %d; replay it with a newer calltap",
			       name, version, RECORDING_VERSION);
	if (!version && size == sizeof(signature))
		return block_damage(reader, "it has no format version");
	reader->decompressor = ZSTD_createDCtx();
	if (!reader->decompressor)
		out_of_memory();
	return NULL;
}

void block_reader_deinit(struct block_reader *reader)
{
	ZSTD_freeDCtx(reader->decompressor);
	buffer_deinit(&reader->packed);
	buffer_deinit(&reader->contents);
}

struct error *block_damage(const struct block_reader *reader, const char *fault)
{
	return failure("'%s' is damaged from byte %" PRIu64
		       " on (%s); only what comes before can be replayed",
		       reader->name, reader->start, fault);
}

static struct error *unpack(struct block_reader *reader, size_t packed_size)
{
	const char *packed = reader->packed.bytes;
	/* zstd's marks for an error and for an unknown size are past the limit too. */
	uint64_t size = ZSTD_getFrameContentSize(packed, packed_size);

	if (!size || size > LARGEST_BLOCK)
		return block_damage(reader, "a block has an impossible size");

	size_t outcome =
		ZSTD_decompressDCtx(reader->decompressor, buffer_reserve(&reader->contents, size),
				    size, packed, packed_size);
	if (outcome != size)
		return block_damage(reader, "a block fails its checksum");
	reader->contents.size = size;
	return NULL;
}

struct error *read_block(struct block_reader *reader)
{
	struct block_header header;

	reader->start = reader->end;
	reader->contents.size = 0;
	if (!fread(&header, sizeof(header), 1, reader->file))
		return check_input(reader);

	size_t size = le32toh(header.size);
	if (header.inverted_size != ~header.size || !size ||
	    size > ZSTD_compressBound(LARGEST_BLOCK))
		return block_damage(reader, "a block has an impossible size");
	if (!fread(buffer_reserve(&reader->packed, size), size, 1, reader->file))
		return check_input(reader);
	reader->end += sizeof(header) + size;
	return unpack(reader, size);
}
