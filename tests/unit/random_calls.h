/* Calls with random arguments, which repeat from one run to the next. */
#pragma once

#include "host_capture.h"

/* Sets the arguments and the result, and the memory that they lead to. */
void randomize_call(struct host_call *call);
