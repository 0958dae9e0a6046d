#include "record/zone.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"

/* Such as "Europe/Berlin", or a rule. TZ can also name any file, which a recording may not. */
static bool is_zone_name(const char *zone)
{
	return *zone && !strchr(":/", *zone) && !strstr(zone, "..");
}

void describe_time_zone(char *zone, size_t size)
{
	static const char database[] = "/zoneinfo/";
	const char *given = getenv("TZ") ?: "/etc/localtime", *name = given + (*given == ':');
	AUTO_FREE char *file = *name == '/' ? realpath(name, NULL) : NULL;

	if (file && strstr(file, database))
		name = strstr(file, database) + strlen(database);
	if (is_zone_name(name) && strlen(name) < size) {
		snprintf(zone, size, "%s", name);
		return;
	}

	struct tm now;
	localtime_r(&(time_t){ time(NULL) }, &now);

	/* TZ counts westwards. */
	int minutes = (int)labs(now.tm_gmtoff) / 60;
	snprintf(zone, size, "LOCAL%c%d:%02d", now.tm_gmtoff > 0 ? '-' : '+', minutes / 60,
		 minutes % 60);
}

void adopt_time_zone(const char *zone)
{
	setenv("TZ", is_zone_name(zone) ? zone : "UTC0", true);
	tzset();
}
