/*
 * libFuzzer's target for recordings: replays its input in every format. Any recording is a seed.
 * Mutations are made inside a block, which is then packed again, so that they pass its checksum.
 */
#include <ctype.h>

#include "base/memory.h"
#include "filter/filter.h"
#include "record/reader.h"
#include "strace/options.h"
#include "summary/summary.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

enum {
	FORMAT_COUNT = 4,
	GROWTH = 64,
	/* One mutation in so many is left to damage the file itself. */
	RAW_SHARE = 16
};

/* Gives each event to all of the formats. */
struct checker {
	struct event_sink sink;
	struct format *formats[FORMAT_COUNT];
	struct summary *summaries[2];
	struct strace_options strace;
	struct buffer out;
};

static void check_output(struct buffer *out)
{
	for (size_t i = 0; i < out->size; i++)
		if (!isprint((unsigned char)out->bytes[i]) && out->bytes[i] != '\n' &&
		    out->bytes[i] != '\t')
			abort();
	out->size = 0;
}

static void check_event(struct event_sink *sink, const struct event *given)
{
	struct checker *checker = container_of(sink, struct checker, sink);
	/* Without spare room after it, a sanitizer sees any read past the end. */
	AUTO_FREE void *record = memcpy(allocate(given->size), given->record, given->size);
	struct event event = *given;

	event.record = record;
	for (int i = 0; i < FORMAT_COUNT; i++)
		checker->formats[i]->write(checker->formats[i], &event, &checker->out);
	check_output(&checker->out);
}

static struct format *create_strace_format(struct strace_options *options, uint32_t string_limit,
					   bool is_verbose)
{
	struct format *format;

	strace_options_init(options, string_limit);
	if (is_verbose) {
		options->constants = CONSTANTS_VERBOSE;
		options->shows_paths = options->shows_comms = options->shows_argument_names = true;
		options->abbreviated.has_list = true;
		options->details = DETAILS_OF_FILES | DETAIL_INSTRUCTION;
		strace_options_set_limit(options, string_limit);
	}
	if (strace_format_create(options, &format))
		abort();
	return format;
}

static void checker_init(struct checker *checker, const struct opening *opening, bool is_verbose)
{
	struct format_options options = { limits_for(opening->string_limit) };

	options.shows_zeros = is_verbose;
	options.limits.details = opening->details;
	*checker = (struct checker){ { check_event } };
	checker->summaries[0] = summary_create(&(struct summary_options){
		SUMMARY_AFTER_LINES, SUMMARY_TEXT, .shows_errors = true });
	checker->summaries[1] = summary_create(&(struct summary_options){
		SUMMARY_AFTER_LINES, SUMMARY_JSON, SUMMARY_BY_FILE, .limits = options.limits });
	checker->formats[0] =
		summary_format_create(checker->summaries[0], text_format_create(&options));
	checker->formats[1] =
		summary_format_create(checker->summaries[1], json_format_create(&options));
	checker->formats[2] =
		create_strace_format(&checker->strace, opening->string_limit, is_verbose);
	checker->formats[3] = chrome_format_create(&options);
	for (int i = 0; i < FORMAT_COUNT; i++)
		if (checker->formats[i]->begin)
			checker->formats[i]->begin(checker->formats[i], &opening->info,
						   &checker->out);
}

static void checker_deinit(struct checker *checker)
{
	for (int i = 0; i < FORMAT_COUNT; i++) {
		struct format *format = checker->formats[i];

		if (format->finish)
			format->finish(format, &checker->out);
		while (format->write_more && format->write_more(format, &checker->out))
			continue;
		format->destroy(format);
	}
	check_output(&checker->out);
	summary_destroy(checker->summaries[0]);
	summary_destroy(checker->summaries[1]);
	buffer_deinit(&checker->out);
}

static struct error *replay(struct reader *reader, FILE *file, bool is_verbose)
{
	TRY(reader_init(reader, file, "input"));

	__attribute__((cleanup(checker_deinit))) struct checker checker;
	checker_init(&checker, &reader->opening, is_verbose);

	const struct event_filter limit = { .max_events = 5000 };
	__attribute__((cleanup(filter_stage_deinit))) struct filter_stage filter;
	filter_stage_init(&filter, &limit, &checker.sink);

	while (reader->state == READER_OPEN && !filter.sink.is_done)
		TRY(reader_advance(reader, &filter.sink));
	return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	FILE *file = fmemopen((void *)bytes, size, "r");
	struct reader reader;

	error_destroy(replay(&reader, file, size % 2));
	reader_deinit(&reader);
	fclose(file);
	return 0;
}

/* Leaves the reader at a block, of which larger ones are likelier. Returns false if it finds none.
 */
static bool find_block(struct block_reader *blocks, uint64_t offset)
{
	struct error *error;

	do
		error = read_block(blocks);
	while (!error && blocks->contents.size && blocks->end <= offset);
	error_destroy(error);
	return blocks->contents.size;
}

/* Kinds, sizes and flags are small numbers, and changing one leaves the rest readable. */
static void change_small_numbers(struct buffer *contents, unsigned *seed)
{
	for (int tries = 1 + rand_r(seed) % 8; tries; tries--) {
		uint8_t *byte = (uint8_t *)contents->bytes + (size_t)rand_r(seed) % contents->size;

		if (*byte < ' ')
			*byte = rand_r(seed) % (rand_r(seed) % 2 ? 2 : 17);
	}
}

static void mutate_block(struct block_reader *blocks, const uint8_t *bytes, size_t size,
			 unsigned *seed, struct buffer *out)
{
	static ZSTD_CCtx *compressor;
	struct buffer *contents = &blocks->contents;

	compressor = compressor ?: ZSTD_createCCtx();
	buffer_reserve(contents, GROWTH);
	if (rand_r(seed) % 4)
		change_small_numbers(contents, seed);
	else
		contents->size = LLVMFuzzerMutate((uint8_t *)contents->bytes, contents->size,
						  contents->size + GROWTH);
	buffer_append(out, bytes, blocks->start);
	put_block(compressor, contents, out);
	buffer_append(out, bytes + blocks->end, size - blocks->end);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
	FILE *file = fmemopen(bytes, size, "r");
	AUTO_BUFFER struct buffer mutated = { 0 };
	struct block_reader blocks;
	struct error *error = block_reader_init(&blocks, file, "input");

	if (!error && seed % RAW_SHARE && find_block(&blocks, seed / RAW_SHARE % size))
		mutate_block(&blocks, bytes, size, &seed, &mutated);
	error_destroy(error);
	block_reader_deinit(&blocks);
	fclose(file);
	if (!mutated.size || mutated.size > most)
		return LLVMFuzzerMutate(bytes, size, most);
	memcpy(bytes, mutated.bytes, mutated.size);
	return mutated.size;
}
