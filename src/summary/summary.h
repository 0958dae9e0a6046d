/* Sums calls up. It is fed with events, with the kernel's tallies, or with both. */
#pragma once

#include "base/error.h"
#include "output/format.h"
#include "wire/tally.h"

enum summary_mode {
	SUMMARY_BY_THREAD,
	SUMMARY_TOTAL,
	SUMMARY_BY_CGROUP,
	SUMMARY_BY_FILE,
};

enum {
	STRACE_COLUMNS = 12
};

/* What strace's -w, -S and -U say. A zeroed one has strace's defaults. */
struct strace_table {
	bool has_wall_time;
	/* 0 ends the columns. */
	uint8_t order, columns[STRACE_COLUMNS + 1];
};

struct summary_options {
	enum {
		SUMMARY_NONE,
		SUMMARY_ONLY,
		SUMMARY_AFTER_LINES
	} place;
	enum {
		SUMMARY_TEXT,
		SUMMARY_JSON,
		SUMMARY_STRACE
	} style;
	enum summary_mode mode;
	bool shows_errors;
	bool shows_histograms;
	struct strace_table strace;
	/* By file: those that the events were captured with. */
	struct limits limits;
	/* By cgroup: returns its path for the caller to free, or NULL if it is gone. */
	char *(*name_cgroup)(const void *names, uint64_t id);
	const void *cgroup_names;
};

struct summary *summary_create(const struct summary_options *options);
void summary_destroy(struct summary *summary);

void summary_add_event(struct summary *summary, const struct event *event);
/* `abi` is the one that the key names. */
void summary_add_tally(struct summary *summary, const struct abi *abi, const struct tally_key *key,
		       const struct thread_tally *tally);

/* format.c. It owns `lines`, which writes what the summary does not stand in for. */
struct format *summary_format_create(struct summary *summary, struct format *lines);

/* strace_table.c */
struct error *strace_table_set_order(struct strace_table *table, const char *name);
struct error *strace_table_set_columns(struct strace_table *table, const char *list);
