#include <endian.h>
#include <linux/perf_event.h>

#include "base/memory.h"
#include "tracepoint/tracepoints.h"
#include "wire/control.h"

#define FETCH(member)                                                                            \
	{                                                                                        \
		&(const struct piece){                                                           \
			&(const struct term){                                                    \
				TERM_LOAD, .size = sizeof(uint64_t), .is_kernel_memory = true,   \
				.left =                                                          \
					&(const struct term){                                    \
						TERM_BINARY, OP_ADD,                             \
						.left = &(const struct term){ TERM_CONTEXT },    \
						.right =                                         \
							&(const struct term){                    \
								TERM_CONSTANT,                   \
								.value = offsetof(struct fault,  \
										  member) } } }, \
			sizeof(uint64_t)                                                         \
		},                                                                               \
			1                                                                        \
	}

static const struct type address = { TYPE_INTEGER, sizeof(uint64_t), .meaning = MEANING_ADDRESS,
				     .is_big_endian = BYTE_ORDER == BIG_ENDIAN };
static const struct name names[] = { NAME("address"), NAME("ip") };
static const struct field fields[] = { { &names[0], &address }, { &names[1], &address } };
static const struct fetch fetches[] = { FETCH(address), FETCH(instruction) };
static const struct type parameters = { TYPE_STRUCT, .count = COUNT_OF(fields), .fields = fields };
static const struct name major = NAME("majfault"), minor = NAME("minfault");

bool is_fault_name(const char *name)
{
	return !strcmp(name, major.text) || !strcmp(name, minor.text);
}

void faults_add(bool is_major, struct buffer *sites)
{
	struct site site = { { POINT_FAULT, is_major ? major : minor, &parameters },
			     SITE_FAULT,
			     .offset = is_major ? PERF_COUNT_SW_PAGE_FAULTS_MAJ
						: PERF_COUNT_SW_PAGE_FAULTS_MIN,
			     .fetches = fetches };

	BUFFER_PUSH(sites, site);
}
