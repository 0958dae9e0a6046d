/* The generated skeleton, which needs the types of its variables to be declared first. */
#pragma once

#include <bpf/libbpf.h>

#include "wire/control.h"
#include "wire/prefilter.h"

/* The analyzer takes libbpf, being a system library, for one that frees nothing. */
#ifdef __clang_analyzer__
void destroy_skeleton(struct bpf_object_skeleton *skeleton);
#define bpf_object__destroy_skeleton destroy_skeleton
#endif

#include "capture.skel.h"
#include "capture_counting.skel.h"
#include "capture_interpreted.skel.h"
#include "capture_stacks.skel.h"
#include "capture_uncast.skel.h"
