/*
 * Both methods follow a file's own rules wherever the memory that those need was captured. With
 * frame pointers that is the top of the stack and each frame's record, which finds the caller of a
 * function that has no frame yet, and tells where one has none at all.
 */
#include "stack/unwind.h"

#include <endian.h>

struct walk {
	struct unwinder *unwinder;
	const struct process *process;
	struct stack *stack;
	struct sample sample;
	/* The program counter is just past a call, rather than at the instruction that is next. */
	bool is_return;
	/* glibc gives no rule for its clone calls, which it makes with nothing on the stack. */
	bool is_in_clone;
};

static const struct place *find_place(struct walk *walk, struct mapping *mapping)
{
	struct modules *modules = &walk->unwinder->modules;

	/* The only vDSO at hand is calltap's own. */
	if (!mapping ||
	    (mapping->file_id == VDSO_ID && walk->sample.machine->word_size != sizeof(long)))
		return NULL;
	mapping->module = mapping->module ?: modules_find(modules, mapping->file_id);
	if (!mapping->module)
		return NULL;
	return module_place(modules, mapping->module, &mapping->where,
			    walk->sample.registers.pc - mapping->where.start + mapping->offset,
			    walk->is_return);
}

/* Returns false if the stack is full. */
static bool add_frames(struct walk *walk, const struct mapping *mapping, const struct place *place)
{
	struct buffer *frames = walk->stack->frames;
	struct frame frame = { .address = walk->sample.registers.pc };
	uint64_t stored_address = htole64(frame.address);

	for (unsigned i = 0; place && i < place->frame_count; i++) {
		if (!stack_take_room(walk->stack))
			return false;
		BUFFER_PUSH(frames, stored_address);
		buffer_append(frames, place->frames[i].bytes + sizeof(stored_address),
			      place->frames[i].size - sizeof(stored_address));
	}
	if (place)
		return true;
	if (!stack_take_room(walk->stack))
		return false;
	if (mapping && mapping->file_id == VDSO_ID) {
		frame.module = (struct name)NAME("[vdso]");
		frame.module_offset = frame.address - mapping->where.start;
	}
	frame_append(frames, &frame);
	return true;
}

/* For a function that has pushed only `words` words, the last of them its frame pointer. */
static enum step return_at_once(struct sample *sample, unsigned words)
{
	const struct machine *machine = sample->machine;
	struct registers *registers = &sample->registers;
	uint64_t sp = registers->values[machine->sp];
	uint64_t slot = sp + (uint64_t)words * machine->word_size;

	if (machine->link != NO_REGISTER)
		return register_get(registers, machine->link, &registers->pc) ? STEP_TAKEN
									      : STEP_FAILED;
	if (!sample_read(sample, slot, &registers->pc) ||
	    (words && !sample_read(sample, sp, &registers->values[machine->fp])))
		return STEP_FAILED;
	registers->values[machine->sp] = slot + machine->word_size;
	return STEP_TAKEN;
}

static enum step follow_frame_pointer(struct sample *sample)
{
	enum {
		/* Where, in its caller's frame, an s390x function saves its return address. */
		BACKCHAIN_RETURN = 112
	};
	const struct machine *machine = sample->machine;
	bool is_backchain = machine->fp == machine->sp;
	struct registers caller = { 0 };
	uint64_t frame, outer;

	if (!register_get(&sample->registers, machine->fp, &frame))
		return STEP_FAILED;
	if (!frame)
		return STEP_LAST;
	if (frame < sample->registers.values[machine->sp] || !sample_read(sample, frame, &outer) ||
	    !sample_read(sample,
			 is_backchain ? outer + BACKCHAIN_RETURN : frame + machine->word_size,
			 &caller.pc))
		return STEP_FAILED;
	register_set(&caller, machine->sp, frame + 2ULL * machine->word_size);
	/* On arm64 a frame's record need not be at its top, so that is only a lower bound. */
	if (machine->link != NO_REGISTER)
		caller.known = 0;
	register_set(&caller, machine->fp, outer);
	sample->registers = caller;
	return STEP_TAKEN;
}

/* A return probe swaps a return address for that of the kernel's trampoline. */
static void undo_return_probe(struct walk *walk)
{
	struct sample *sample = &walk->sample;
	const struct machine *machine = sample->machine;
	uint64_t sp = sample->registers.values[machine->sp] -
		      (machine->link == NO_REGISTER ? machine->word_size : 0);
	const struct chunk *chunk = next_chunk(sample->first);

	if (chunk >= sample->end || chunk->kind != CHUNK_PROBED_RETURNS ||
	    mapping_at(walk->process, sample->registers.pc))
		return;
	for (const struct probed_return *probed = (const void *)chunk->bytes;
	     (const __u8 *)probed < chunk->bytes + chunk->size; probed++)
		if (probed->sp == sp)
			sample->registers.pc = probed->address & machine->address_mask;
}

/* Frame pointers pass over a function that has none, which may be so of one that is not known. */
static enum step guess(struct walk *walk, bool may_skip)
{
	enum step step = follow_frame_pointer(&walk->sample);

	if (!may_skip)
		return step;
	stack_add_gap(walk->stack);
	return step == STEP_TAKEN && mapping_at(walk->process, walk->sample.registers.pc)
		       ? step
		       : STEP_FAILED;
}

static enum step step_out(struct walk *walk, const struct mapping *mapping,
			  const struct place *place)
{
	enum {
		/* Around its system call, the i386 vDSO keeps ecx, edx and ebp on the stack. */
		VSYSCALL_WORDS = 3
	};
	struct sample *sample = &walk->sample;
	bool has_whole_stack = walk->unwinder->method == STACK_DWARF;
	bool has_sp = sample->registers.known >> sample->machine->sp & 1;

	if (place && place->rule) {
		enum step step = frame_rule_step(place->rule, sample);

		return step == STEP_FAILED ? guess(walk, has_sp) : step;
	}
	if (place && (place->is_function_start || (walk->is_in_clone && !place->is_unreadable)))
		return return_at_once(sample, 0);
	if (!place && mapping && mapping->file_id == VDSO_ID && walk->is_return)
		return return_at_once(sample, VSYSCALL_WORDS);
	return guess(walk, has_whole_stack && (place ? place->is_unreadable : !walk->process));
}

/* Returns whether there is a frame after this one. */
static bool walk_frame(struct walk *walk)
{
	struct registers *registers = &walk->sample.registers;
	const struct machine *machine = walk->sample.machine;
	uint64_t pc = registers->pc, sp = registers->values[machine->sp];
	struct mapping *mapping = mapping_at(walk->process, pc - walk->is_return);
	const struct place *place = find_place(walk, mapping);

	if (!add_frames(walk, mapping, place))
		return false;

	enum step step = step_out(walk, mapping, place);
	registers->pc &= machine->address_mask;
	/* s390x's _start does not say that it is the first frame, and so is its own caller. */
	if (step == STEP_TAKEN && registers->pc == pc && registers->values[machine->sp] == sp)
		step = place && place->is_at_entry ? STEP_LAST : STEP_FAILED;
	if (step == STEP_FAILED) {
		stack_add_gap(walk->stack);
		return false;
	}
	undo_return_probe(walk);
	walk->is_in_clone = false;
	walk->is_return = !(place && place->rule && frame_rule_is_signal(place->rule));
	return step == STEP_TAKEN && registers->pc;
}

void unwind(struct unwinder *unwinder, const struct event *event, const struct chunk *saved,
	    struct stack *stack)
{
	struct walk walk = { unwinder, .stack = stack, .is_return = event->syscall };

	if (!(saved->key & STACK_UNMAPPED))
		walk.process = process_find(&unwinder->processes, event->record->pid);
	if (!sample_init(&walk.sample, saved, end_of_chunks(event))) {
		stack_add_gap(stack);
		return;
	}
	walk.is_in_clone = event->syscall && event->record->abi == host_abis[0] &&
			   !strncmp(event->syscall->name.text, "clone", strlen("clone"));
	while (walk_frame(&walk))
		continue;
}
