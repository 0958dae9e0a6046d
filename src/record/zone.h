/* strace's format shows dates in local time, so a recording carries its time zone. */
#pragma once

#include <stddef.h>

/* Describes this machine's zone, as a value for TZ. */
void describe_time_zone(char *zone, size_t size);
/* Makes it this process's. */
void adopt_time_zone(const char *zone);
