#include "live/shared_array.h"

#include <bpf/bpf.h>
#include <sys/mman.h>
#include <unistd.h>

struct error *shared_array_init(struct shared_array *array, const char *name, size_t element_size,
				size_t count)
{
	LIBBPF_OPTS(bpf_map_create_opts, options, .map_flags = BPF_F_MMAPABLE);
	int fd = bpf_map_create(BPF_MAP_TYPE_ARRAY, name, sizeof(uint32_t), (uint32_t)element_size,
				(uint32_t)count, &options);
	size_t bytes = element_size * count;
	void *elements =
		fd < 0 ? MAP_FAILED : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (elements == MAP_FAILED)
		return failure("cannot create the BPF map %s: %m (see: calltap doctor)", name);
	*array = (struct shared_array){ fd, elements, bytes };
	return NULL;
}

void shared_array_deinit(struct shared_array *array)
{
	if (!array->elements)
		return;
	munmap(array->elements, array->bytes);
	close(array->fd);
}
