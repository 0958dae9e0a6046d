#include "summary/tables.h"

#include <sys/param.h>

#include "base/memory.h"
#include "output/file_details.h"
#include "output/print.h"
#include "summary/file_use.h"

/* Syscalls have their ABI's number as their space. */
enum {
	SPACE_OF_OTHERS = ABI_FOREIGN + 1
};

/* A call or a point, as it is counted. */
struct sample {
	struct tally_key key;
	struct thread_tally counts;
};

struct summary *summary_create(const struct summary_options *options)
{
	struct summary *summary = allocate(sizeof(*summary));

	summary->options = *options;
	return summary;
}

static void table_destroy(struct table *table)
{
	BUFFER_FOR_EACH (struct row, row, &table->rows)
		statistics_deinit(&row->statistics);
	buffer_deinit(&table->rows);
	free(table->cgroup_path);
	free(table);
}

static void subject_destroy(struct subject *subject)
{
	free(subject->details);
	free(subject);
}

void summary_destroy(struct summary *summary)
{
	if (!summary)
		return;
	HASH_DESTROY(summary->tables, table_destroy);
	HASH_DESTROY(summary->subjects, subject_destroy);
	buffer_deinit(&summary->key);
	free(summary);
}

/* Returns the buffer to which the name is to be appended. */
static struct buffer *begin_key(struct summary *summary, int space)
{
	summary->key.size = 0;
	buffer_append_char(&summary->key, (char)space);
	return &summary->key;
}

static struct subject *subject_for_key(struct summary *summary, unsigned kind)
{
	const struct buffer *key = &summary->key;
	struct subject *subject;

	HASH_FIND(hh, summary->subjects, key->bytes, key->size, subject);
	if (subject)
		return subject;
	subject = allocate(sizeof(*subject) + key->size);
	subject->kind = kind;
	subject->space = key->bytes[0];
	memcpy(subject->name, key->bytes + 1, key->size - 1);
	HASH_ADD(hh, summary->subjects, space, key->size, subject);
	return subject;
}

static struct subject *syscall_subject(struct summary *summary, const struct abi *abi,
				       const struct tally_key *key, uint32_t number)
{
	const struct syscall *syscall = key->abi == ABI_FOREIGN ? NULL : abi->syscalls[key->slot];

	if (syscall && summary->syscalls[key->abi][key->slot])
		return summary->syscalls[key->abi][key->slot];

	struct call_record record = { .number = (int32_t)number };
	print_syscall_name(
		begin_key(summary, key->abi),
		&(struct event){ &record.head, .abi = abi, .syscall = syscall ?: abi->unknown });

	struct subject *subject = subject_for_key(summary, SUBJECT_SYSCALL);
	subject->abi = key->abi;
	subject->slot = syscall ? key->slot : number;
	subject->is_unknown = !syscall;
	if (syscall)
		summary->syscalls[key->abi][key->slot] = subject;
	return subject;
}

static struct table *table_for(struct summary *summary, uint32_t tid,
			       const struct thread_tally *counts)
{
	enum summary_mode mode = summary->options.mode;
	struct table *table = summary->recent_table;
	struct table_key key;

	memset(&key, 0, sizeof(key));
	if (mode == SUMMARY_BY_THREAD) {
		key.pid = (uint32_t)counts->pid;
		key.tid = tid;
	}
	if (mode == SUMMARY_BY_CGROUP)
		key.cgroup = counts->cgroup;
	if (!table || memcmp(&table->key, &key, sizeof(key)) != 0)
		HASH_FIND(hh, summary->tables, &key, sizeof(key), table);
	if (!table) {
		table = allocate(sizeof(*table));
		table->key = key;
		if (key.cgroup)
			table->cgroup_path = summary->options.name_cgroup(
				summary->options.cgroup_names, key.cgroup);
		HASH_ADD(hh, summary->tables, key, sizeof(key), table);
	}
	return summary->recent_table = table;
}

static struct row *row_for(struct table *table, struct subject *subject)
{
	size_t count = BUFFER_COUNT(&table->rows, struct row), place = subject->row;
	const struct row *rows = BUFFER_ELEMENTS(&table->rows, struct row);

	/* Where it was last is always right for a file, and for a syscall a good guess. */
	if (place >= count || rows[place].subject != subject) {
		place = subject->kind == SUBJECT_FILE ? count : 0;
		while (place < count && rows[place].subject != subject)
			place++;
	}
	if (place == count)
		buffer_append(&table->rows, &(struct row){ subject }, sizeof(struct row));
	subject->row = (uint32_t)place;
	return &BUFFER_ELEMENTS(&table->rows, struct row)[place];
}

static void add(struct summary *summary, struct subject *subject, const struct tally_key *key,
		const struct thread_tally *counts)
{
	struct table *table = table_for(summary, key->tid, counts);

	if (counts->time >= table->comm_time) {
		table->comm_time = counts->time;
		memcpy(table->comm, counts->comm, COMM_SIZE);
	}
	table->events += counts->tally.calls;
	summary->events += counts->tally.calls;
	statistics_add(&row_for(table, subject)->statistics, &counts->tally, key->bucket,
		       key->error);
}

void summary_add_tally(struct summary *summary, const struct abi *abi, const struct tally_key *key,
		       const struct thread_tally *tally)
{
	add(summary, syscall_subject(summary, abi, key, key->slot), key, tally);
}

static void time_sample(const struct event *event, struct sample *sample)
{
	uint64_t wall = call_of(event->record)->end_time - event->record->time;

	sample->key.bucket = (uint16_t)bucket_of(wall);
	sample->counts.tally = tally_of(wall, MIN(chunk_key(event, CHUNK_OFF_CPU), wall));
	sample->counts.tally.squares_high = (uint64_t)((unsigned __int128)wall * wall >> 64);
}

static struct sample sample_of(const struct event *event)
{
	const struct call_record *call = call_of(event->record);
	struct sample sample = {
		{ call->head.tid, call->head.abi, .slot = (uint16_t)call->slot,
		  .bucket = NO_BUCKET },
		{ .tally.calls = 1,
		  .cgroup = chunk_key(event, CHUNK_CGROUP),
		  .pid = call->head.pid,
		  .time = call->head.time },
	};

	memcpy(sample.counts.comm, call->head.comm, COMM_SIZE);
	if (event->syscall && is_error(call->result))
		sample.key.error = (uint16_t)-call->result;
	if (event->syscall && has_duration(event))
		time_sample(event, &sample);
	return sample;
}

/* Only a socket's: anonymous files that have nothing else in common share a path, and so a row. */
static void note_endpoints(struct subject *file, const struct event *event,
			   const struct file_details *details)
{
	AUTO_BUFFER struct buffer text = { 0 };

	if (!details || strncmp(file->name, "socket:", strlen("socket:")) != 0)
		return;
	print_file_details(&text, event->abi, details);
	buffer_append_char(&text, '\0');
	free(file->details);
	file->details = format_string("%s", text.bytes);
}

static void add_by_file(struct summary *summary, const struct event *event,
			const struct sample *sample)
{
	struct file_use uses[MOST_FILE_USES];
	size_t count = find_file_uses(event, &summary->options.limits, uses);

	for (const struct file_use *use = uses; use < uses + count; use++) {
		buffer_append(begin_key(summary, SPACE_OF_OTHERS), use->path, use->path_size);

		struct subject *file = subject_for_key(summary, SUBJECT_FILE);
		note_endpoints(file, event, use->details);
		file->read_bytes += use->read_bytes;
		file->written_bytes += use->written_bytes;
		add(summary, file, &sample->key, &sample->counts);
	}
}

void summary_add_event(struct summary *summary, const struct event *event)
{
	/* A call counts when it returns. */
	if (event->syscall ? !has_result(event) : !event->point || is_variable(event))
		return;

	struct sample sample = sample_of(event);
	struct subject *subject;

	if (summary->options.mode == SUMMARY_BY_FILE) {
		if (event->syscall)
			add_by_file(summary, event, &sample);
		return;
	}
	if (event->syscall) {
		subject = syscall_subject(summary, event->abi, &sample.key,
					  (uint32_t)call_of(event->record)->number);
	} else {
		print_name(begin_key(summary, SPACE_OF_OTHERS), &event->point->name);
		subject = subject_for_key(summary, SUBJECT_POINT);
	}
	add(summary, subject, &sample.key, &sample.counts);
}
