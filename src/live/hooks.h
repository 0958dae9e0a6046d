/* The BPF object, from loading to detaching. */
#pragma once

#include "live/drainers.h"
#include "live/handlers.h"
#include "live/points.h"
#include "live/verifier.h"
#include "program/routines.h"

struct hooks {
	struct capture_bpf *object;
	struct control *control;
	struct kernel_support support;
	struct settings settings;
	struct hook each[HANDLER_COUNT];
	/* An array of struct point_hook. One with no program of its own gets its handler's. */
	struct buffer point_hooks;
	struct point_links point_links;
	/* Empty unless the user has programs. */
	struct routines routines;
	/* BPF's clock less calltap's, which differ in a time namespace. */
	int64_t clock_offset;
};

/* load.c. A program that the verifier rejects costs only its own detail, with one line on why. */
struct error *hooks_load(struct hooks *hooks, const struct live_config *config,
			 const struct drainers *drainers);

/* hooks.c */
/* `ids` is an array of uint32_t. Call it before attaching. */
struct error *hooks_list(const struct hooks *hooks, const struct buffer *ids, enum listing listing);
struct error *hooks_attach(struct hooks *hooks, const struct targets *targets);
struct error *hooks_attach_classic(struct hooks *hooks, const char *tracepoint, int program);
/* Gives the fd of the handler of that name, or 0 if it is not loaded. */
int hooks_program(const struct hooks *hooks, const char *name);
/* Takes up the targets that already run and, once tracing is enabled, shows their calls. */
struct error *hooks_visit_tasks(struct hooks *hooks);
/* What the kernel has skipped since the last time that this was asked. */
struct losses hooks_count_skips(struct hooks *hooks);
uint64_t count_new_skips(int program, uint64_t *counted);
int hooks_hold_requests(const struct hooks *hooks);
void hooks_detach(struct hooks *hooks);
/* Does nothing to zeroed hooks. */
void hooks_deinit(struct hooks *hooks);

/* The time now, on the clock that records use. */
uint64_t hooks_now(const struct hooks *hooks);
