#include "checker.h"

#include <ctype.h>

#include "base/memory.h"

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

void checker_init(struct checker *checker, const struct opening *opening, bool is_verbose)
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

void checker_deinit(struct checker *checker)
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
