/* A file for each task: PREFIX.TID. */
#pragma once

#include "output/destination.h"
#include "wire/record.h"

struct task_files *task_files_create(const char *prefix, bool appends);
/* Whether they can be made, so that a mistake shows before the trace starts. */
struct error *task_files_check(const char *prefix);
void task_files_destroy(struct task_files *files);

/* Gives where to write the record's lines, and opens that file if this is its first. */
struct error *task_files_begin_event(struct task_files *files, const struct record *record,
				     struct buffer **out);
/* Closes the file of a task that has ended, and writes if much is pending. */
struct error *task_files_end_event(struct task_files *files, const struct record *record);
struct error *task_files_flush(struct task_files *files);
