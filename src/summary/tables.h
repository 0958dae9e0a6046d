/* What a summary holds, for those that print it. */
#pragma once

#include "base/hash.h"
#include "summary/statistics.h"
#include "summary/summary.h"

/* What a row is about: a syscall, a point or a file. */
struct subject {
	enum {
		SUBJECT_SYSCALL,
		SUBJECT_POINT,
		SUBJECT_FILE
	} kind;
	/* For a syscall. One that has no description has a number in place of a slot. */
	enum abi_id abi;
	uint32_t slot;
	bool is_unknown;
	/* For a file, which has just one row. */
	uint64_t read_bytes, written_bytes;
	uint32_t row;
	/* What -yy last said of a socket, or NULL. */
	char *details;
	UT_hash_handle hh;
	/* It is found by these two. */
	char space;
	char name[];
};

struct row {
	const struct subject *subject;
	struct statistics statistics;
};

/* That of a thread or a cgroup, or the only one. */
struct table {
	struct table_key {
		uint64_t cgroup;
		uint32_t pid, tid;
	} key;
	/* The thread's last name, and when it had it. */
	char comm[COMM_SIZE];
	uint64_t comm_time;
	/* NULL if it is unknown. */
	char *cgroup_path;
	uint64_t events;
	struct buffer rows;
	UT_hash_handle hh;
};

struct summary {
	struct summary_options options;
	struct table *tables, *recent_table;
	struct subject *subjects;
	struct subject *syscalls[ABI_COUNT][SYSCALL_SLOTS];
	/* Room for a subject's space and name. */
	struct buffer key;
	uint64_t events;
};

/* Each of these appends one table. */
void print_text_table(const struct summary *summary, const struct table *table, struct buffer *out);
void print_json_table(const struct summary *summary, const struct table *table, struct buffer *out);
void print_strace_table(const struct strace_table *options, const struct table *table,
			enum abi_id native_abi, struct buffer *out);

/* histogram.c. Whole lines, with a bar for each power of two. */
void print_histogram(const struct statistics *statistics, struct buffer *out);
