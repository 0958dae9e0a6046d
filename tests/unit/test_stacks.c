/* Mappings against a plain model, and the unwinder on stacks of random words. */
#include <errno.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include "stack/stage.h"
#include "stack/unwind.h"
#include "unit.h"

enum {
	PID = 7,
	PAGES = 64,
	MOST_FRAMES = 20
};

TEST(newest_mapping_holds_until_a_scan_leaves_it_out)
{
	struct processes *processes = allocate(sizeof(*processes));
	struct mapping_record model[PAGES] = { 0 };
	uint64_t seed = 1;

	for (uint64_t time = 10; time < 5000; time++) {
		struct mapping_record record = { .head = { .pid = PID, .time = time },
						 .file_id = time };
		bool ends_scan = !random_below(&seed, 10);

		record.start =
			ends_scan ? time - random_below(&seed, 10) : random_below(&seed, PAGES - 8);
		record.end = ends_scan ? 0 : record.start + 1 + random_below(&seed, 8);
		processes_add_mapping(processes, &record);
		for (uint64_t page = 0; page < PAGES; page++) {
			struct mapping_record *old = &model[page];

			if (ends_scan ? old->head.time < record.start
				      : old->start < record.end && old->end > record.start)
				*old = (struct mapping_record){ 0 };
			if (page >= record.start && page < record.end)
				*old = record;

			const struct mapping *found =
				mapping_at(process_find(processes, PID), page);
			assert_int_equal(found ? found->file_id : 0, old->file_id);
		}
	}
	assert_null(process_find(processes, PID + PROCESS_SLOTS));
	processes_deinit(processes);
	free(processes);
}

struct checker {
	struct event_sink sink;
	unsigned named_frames;
};

static void check_frames(struct event_sink *sink, const struct event *event)
{
	struct frames frames, cut;
	struct frame frame;
	unsigned count = 0;

	assert_true(frames_of(event, &frames));
	for (cut = frames; frame_next(&frames, &frame); count += frame.kind != FRAME_GAP)
		container_of(sink, struct checker, sink)->named_frames += frame.function.length > 0;
	assert_ptr_equal(frames.next, frames.end);
	assert_in_range(count, 1, MOST_FRAMES);

	/* A recording may be damaged. */
	for (cut.end--; frame_next(&cut, &frame);)
		assert_true(cut.next <= cut.end);
	assert_true(cut.next < frames.end);
}

static void put(struct event_sink *stage, const void *record, size_t size)
{
	stage->put(stage, &(struct event){ record, size });
}

/* Maps this test's own file at `start`. */
static void map_self(struct event_sink *stage, uint64_t start)
{
	struct stat status;

	assert_int_equal(stat(program_invocation_name, &status), 0);

	struct file_record file = { .head.kind = RECORD_FILE,
				    .id = 1,
				    .version = { status.st_ino, (uint64_t)status.st_size,
						 (uint64_t)status.st_mtim.tv_sec,
						 (uint32_t)status.st_mtim.tv_nsec } };
	AUTO_FREE char *path = realpath(program_invocation_name, NULL);
	struct mapping_record mapping = {
		{ RECORD_MAPPING, .pid = PID }, start, start + (uint64_t)status.st_size, 0, file.id
	};

	for (char *slash; (slash = strrchr(path, '/')); *slash = '\0', file.index++) {
		snprintf(file.name, sizeof(file.name), "%s", slash + 1);
		put(stage, &file, sizeof(file));
	}
	file.name[0] = '\0';
	for (int path_end = 0; path_end < 2; path_end++, file.index++)
		put(stage, &file, sizeof(file));
	put(stage, &mapping, sizeof(mapping));
}

TEST(any_stack_gives_well_formed_frames)
{
	enum {
		CODE = 1 << 28,
		STACK = 1 << 30,
		WORDS = 256
	};
	struct checker checker = { { check_frames } };
	struct event_sink *stage = stack_stage_create(
		&(struct stack_settings){ STACK_DWARF, .most_frames = MOST_FRAMES }, &checker.sink);
	const Elf64_Phdr *code = (const void *)getauxval(AT_PHDR);
	uint64_t seed = 2;

	while (code->p_type != PT_LOAD || !(code->p_flags & PF_X))
		code++;

	map_self(stage, CODE);
	for (int round = 0; round < 1000; round++) {
		struct signal_record signal = { .head = { RECORD_SIGNAL, .pid = PID } };
		AUTO_BUFFER struct buffer flat = { 0 };
		__u64 words[WORDS];

		for (size_t i = 0; i < WORDS; i++)
			words[i] = random_below(&seed, 2)
					   ? CODE + code->p_offset +
						     random_below(&seed, code->p_filesz)
					   : STACK + random_below(&seed, WORDS) * 8;
		words[SAVED_SP] = STACK;
		/* 64-bit code on every machine. */
		words[SAVED_MODE] = 1ULL << 32;
		BUFFER_PUSH(&flat, signal);
		BUFFER_PUSH(&flat, ((struct chunk){ 0, SAVED_WORDS * 8, CHUNK_REGISTERS }));
		buffer_append(&flat, words, SAVED_WORDS * sizeof(*words));
		BUFFER_PUSH(&flat, ((struct chunk){ STACK, sizeof(words), CHUNK_STACK }));
		BUFFER_PUSH(&flat, words);
		put(stage, flat.bytes, flat.size);
	}
	assert_true(checker.named_frames > 100);
	stack_stage_destroy(stage);
}

RUN_TESTS(cmocka_unit_test(newest_mapping_holds_until_a_scan_leaves_it_out),
	  cmocka_unit_test(any_stack_gives_well_formed_frames))
