/* Integers that have several things packed into them. */
#include <stdio.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

#include "decode/hooks.h"

/* Returns its start. Every stat has two devices, which printf made a tenth of the call's cost. */
static char *write_before(char *end, unsigned number)
{
	do
		*--end = (char)('0' + number % 10);
	while (number /= 10);
	return end;
}

/* The kernel's 32-bit encoding agrees with the C library's 64-bit one. */
void hook_device(struct decoder *decoder, const struct object *object)
{
	char room[sizeof("4294967295:4294967295")], *end = room + sizeof(room);
	uint64_t device;

	if (!load_integer(object, &device))
		return;

	char *colon = write_before(end, minor(device)) - 1;
	const char *word = write_before(colon, major(device));

	*colon = ':';
	put_ready_word(decoder, object, word, (size_t)(end - word));
}

/* Drivers share numbers, and the number alone does not say which driver has the fd. */
static void put_request_names(struct decoder *decoder, const struct object *object,
			      const struct constant *first)
{
	const struct constant_set *set = object->type->constants;
	const struct constant *end = set->constants + set->count, *other = first + 1;
	char names[256];

	if (other == end || other->value != first->value) {
		put_integer(decoder, object, first->value);
		return;
	}

	size_t used = (size_t)snprintf(names, sizeof(names), "%s", first->name.text);
	for (; other < end && other->value == first->value && used < sizeof(names); other++)
		used += (size_t)snprintf(names + used, sizeof(names) - used, " or %s",
					 other->name.text);
	put_word(decoder, object, "%s", names);
}

void hook_ioctl_request(struct decoder *decoder, const struct object *object)
{
	static const char *const directions[] = { "NONE", "WRITE", "READ", "READ|_IOC_WRITE" };
	uint64_t request;

	if (!load_integer(object, &request))
		return;

	const struct constant *known = enum_find(object->type->constants, request);
	if (known)
		put_request_names(decoder, object, known);
	else
		put_word(decoder, object, "_IOC(_IOC_%s, %#x, %#x, %#x)",
			 directions[request >> 30 & 3], (unsigned)(request >> 8 & 0xff),
			 (unsigned)(request & 0xff), (unsigned)(request >> 16 & 0x3fff));
}

static void put_member(struct decoder *decoder, const struct name *name, const struct type *type,
		       uint64_t number)
{
	put_integer(decoder, &(struct object){ type, name, .shows_zero = true }, number);
}

void hook_wait_status(struct decoder *decoder, const struct object *object)
{
	static const struct name exited = NAME("exited"), killed = NAME("killed"),
				 stopped = NAME("stopped"), continued = NAME("continued"),
				 core_dumped = NAME("core_dumped"), event = NAME("ptrace_event");
	const struct type *signal = decoder->event->abi->signal, *integer = object->type;
	struct value value = value_for(decoder, object, VALUE_STRUCT);
	uint64_t number;

	if (!load_integer(object, &number))
		return;

	int status = (int)number;
	decoder->sink->put(decoder->sink, &value);
	if (WIFCONTINUED(status)) {
		put_member(decoder, &continued, integer, 1);
	} else if (WIFSTOPPED(status)) {
		put_member(decoder, &stopped, signal, WSTOPSIG(status));
		if (status >> 16)
			put_member(decoder, &event, integer, (uint32_t)status >> 16);
	} else if (WIFEXITED(status)) {
		put_member(decoder, &exited, integer, WEXITSTATUS(status));
	} else {
		put_member(decoder, &killed, signal, WTERMSIG(status));
		if (WCOREDUMP(status))
			put_member(decoder, &core_dumped, integer, 1);
	}
	decoder->sink->close(decoder->sink, &value);
}
