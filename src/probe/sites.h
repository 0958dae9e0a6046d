#pragma once

#include "probe/spot.h"

/* Appends a struct site for each of a finished search's spots. */
struct error *make_sites(const struct search *search, struct buffer *sites);
