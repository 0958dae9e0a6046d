/* A summary as JSON: one object for each row. */
#include <inttypes.h>

#include "output/json_values.h"
#include "output/print.h"
#include "summary/tables.h"

static void print_number(const char *key, uint64_t number, struct buffer *out)
{
	PRINT_LITERAL(out, ",\"");
	buffer_append_string(out, key);
	PRINT_LITERAL(out, "\":");
	print_unsigned(out, number);
}

static void print_text(struct json_values *values, const char *key, const char *text, size_t size,
		       struct buffer *out)
{
	buffer_printf(out, ",\"%s\":", key);
	json_values_begin(values, out, key);
	values->sink.put(&values->sink,
			 &(struct value){ VALUE_STRING, .bytes = text, .size = size });
}

static void print_owner(enum summary_mode mode, const struct table *table,
			struct json_values *values, struct buffer *out)
{
	if (mode == SUMMARY_BY_THREAD) {
		print_number("pid", table->key.pid, out);
		print_number("tid", table->key.tid, out);
		print_text(values, "comm", table->comm, strnlen(table->comm, COMM_SIZE), out);
	}
	if (mode != SUMMARY_BY_CGROUP)
		return;
	if (table->key.cgroup)
		print_number("cgroup_id", table->key.cgroup, out);
	if (table->cgroup_path)
		print_text(values, "cgroup", table->cgroup_path, strlen(table->cgroup_path), out);
	else
		PRINT_LITERAL(out, ",\"cgroup\":null");
}

static void print_subject(const struct subject *subject, struct json_values *values,
			  struct buffer *out)
{
	if (subject->kind == SUBJECT_SYSCALL && subject->abi == ABI_I386)
		PRINT_LITERAL(out, ",\"abi\":\"i386\"");
	print_text(values, subject->kind == SUBJECT_FILE ? "path" : "name", subject->name,
		   strlen(subject->name), out);
	if (subject->details)
		print_text(values, "details", subject->details, strlen(subject->details), out);
	if (subject->kind == SUBJECT_FILE) {
		print_number("read_bytes", subject->read_bytes, out);
		print_number("written_bytes", subject->written_bytes, out);
	}
}

static void print_times(const struct statistics *statistics, struct buffer *out)
{
	const struct spread *wall = &statistics->timed.wall;

	if (!statistics->timed.calls) {
		PRINT_LITERAL(out,
			      ",\"total_ns\":null,\"min_ns\":null,\"avg_ns\":null,\"max_ns\":null"
			      ",\"stddev_ns\":null,\"p50_ns\":null,\"p99_ns\":null");
		return;
	}
	print_number("total_ns", wall->total, out);
	print_number("min_ns", wall->least, out);
	print_number("avg_ns", statistics_mean(statistics), out);
	print_number("max_ns", wall->most, out);
	print_number("stddev_ns", (uint64_t)statistics_deviation(statistics), out);
	print_number("p50_ns", statistics_percentile(statistics, 50), out);
	print_number("p99_ns", statistics_percentile(statistics, 99), out);
}

static void print_errors(const struct statistics *statistics, struct buffer *out)
{
	const struct bin *first = first_error_bin(statistics);

	PRINT_LITERAL(out, ",\"errnos\":{");
	for (const struct bin *bin = first;
	     statistics->errors && bin < statistics->bins + statistics->bin_count; bin++) {
		buffer_append_string(out, bin == first ? "\"" : ",\"");
		print_error_name(out, bin->key - FIRST_ERROR_BIN);
		buffer_printf(out, "\":%" PRIu64, (uint64_t)bin->count);
	}
	buffer_append_char(out, '}');
}

static void print_buckets(const struct statistics *statistics, struct buffer *out)
{
	PRINT_LITERAL(out, ",\"histogram\":[");
	for (const struct bin *bin = statistics->bins, *end = first_error_bin(statistics);
	     bin != end; bin++)
		buffer_printf(out,
			      "%s{\"from_ns\":%" PRIu64 ",\"to_ns\":%" PRIu64 ",\"count\":%" PRIu64
			      "}",
			      bin == statistics->bins ? "" : ",", bucket_start(bin->key),
			      bucket_start(bin->key + 1) - 1, (uint64_t)bin->count);
	buffer_append_char(out, ']');
}

void print_json_table(const struct summary *summary, const struct table *table, struct buffer *out)
{
	struct json_values values;

	json_values_init(&values);
	BUFFER_FOR_EACH (const struct row, row, &table->rows) {
		PRINT_LITERAL(out, "{\"type\":\"summary\"");
		print_owner(summary->options.mode, table, &values, out);
		print_subject(row->subject, &values, out);
		print_number("calls", row->statistics.calls, out);
		print_number("errors", row->statistics.errors, out);
		print_times(&row->statistics, out);
		if (summary->options.shows_errors)
			print_errors(&row->statistics, out);
		if (summary->options.shows_histograms)
			print_buckets(&row->statistics, out);
		json_values_end_line(&values);
		PRINT_LITERAL(out, "}\n");
	}
	json_values_deinit(&values);
}
