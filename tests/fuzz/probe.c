/* The input is a probe. It is resolved in the small program $PROBED, and compiled to plans. */
#include "probe/probe.h"
#include "plan/plan.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static struct plans plans;
	__attribute__((cleanup(prober_deinit))) struct prober prober = { 0 };
	AUTO_BUFFER struct buffer sites = { 0 };
	AUTO_FREE char *spec = as_argument(bytes, size);
	struct error *error =
		probe_resolve(&prober, &(struct probe_target){ getenv("PROBED") }, spec, &sites);
	struct limits limits = limits_for(32);
	uint16_t first_op;

	plans_init(&plans, &limits);
	BUFFER_FOR_EACH (const struct site, site, &sites)
		error = error ?: plans_add_site(&plans, site, &first_op);
	plans_deinit(&plans);
	error_destroy(error);
	return 0;
}
