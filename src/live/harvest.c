#include "live/harvest.h"

#include <bpf/bpf.h>

#include "base/clock.h"
#include "base/memory.h"
#include "live/skeleton.h"

enum {
	RIPE_TALLIES = MOST_TALLIES / 8,
	/* A cgroup's path can be found only while the cgroup exists. */
	CGROUP_PAUSE_MS = 250,
	BATCH_SIZE = 1024,
};

struct batch {
	struct tally_key keys[BATCH_SIZE];
	struct thread_tally tallies[BATCH_SIZE];
	uint32_t count;
};

static struct error *harvest_failure(void)
{
	return failure(
		"cannot collect the kernel's counts: %m; use -S, which counts in user space");
}

/*
 * The kernel returns from an update of a map of maps only when each program that was running has
 * ended, unless it can sleep. Those that count cannot.
 */
static bool wait_for_hooks(const struct drainers *drainers)
{
	const struct drainer *first = drainers->each;

	return !bpf_map_update_elem(drainers->rings_fd, &first->index, &first->ring.fd, BPF_ANY);
}

static struct error *reap(const struct live_config *config, int map, struct batch *batch,
			  uint8_t season)
{
	uint32_t reaped = 0;

	for (uint32_t i = 0; i < batch->count; i++) {
		const struct tally_key *key = &batch->keys[i];

		if (key->season != season)
			continue;
		summary_add_tally(
			config->summary,
			config->abis->abis[key->abi == ABI_FOREIGN ? host_abis[0] : key->abi], key,
			&batch->tallies[i]);
		batch->keys[reaped++] = *key;
	}
	return bpf_map_delete_batch(map, batch->keys, &reaped, NULL) ? harvest_failure() : NULL;
}

/* New calls go to the next season's tallies, and those of the last one soon have no writer. */
static struct error *harvest(const struct harvester *harvester, bool is_last)
{
	struct control *control = harvester->hooks->control;
	int map = bpf_map__fd(harvester->hooks->object->maps.tallies);
	AUTO_FREE struct batch *batch = allocate(sizeof(*batch));
	uint32_t place;

	__atomic_store_n(&control->new_tallies, 0, __ATOMIC_RELAXED);
	uint8_t season = (uint8_t)__atomic_fetch_add(&control->season, 1, __ATOMIC_SEQ_CST);
	bool has_writers = !is_last || __atomic_load_n(&control->live_tasks, __ATOMIC_ACQUIRE) > 0;

	if (has_writers && !wait_for_hooks(harvester->drainers))
		return harvest_failure();
	for (uint32_t *from = NULL;; from = &place) {
		batch->count = BATCH_SIZE;

		int status = bpf_map_lookup_batch(map, from, &place, batch->keys, batch->tallies,
						  &batch->count, NULL);
		if (status && status != -ENOENT)
			return harvest_failure();
		TRY(reap(harvester->config, map, batch, season));
		if (status)
			return NULL;
	}
}

struct error *harvest_if_due(struct harvester *harvester, bool is_last)
{
	const struct settings *settings = &harvester->hooks->settings;

	if (!settings->counts)
		return NULL;

	uint32_t ripe = __atomic_load_n(&harvester->hooks->control->new_tallies, __ATOMIC_RELAXED);
	uint64_t now = monotonic_ns();
	bool needs_names = settings->notes_cgroups && ripe &&
			   now - harvester->last_time >= CGROUP_PAUSE_MS * NS_PER_MS;

	if (!is_last && ripe < RIPE_TALLIES && !needs_names)
		return NULL;
	harvester->last_time = now;
	return harvest(harvester, is_last);
}
