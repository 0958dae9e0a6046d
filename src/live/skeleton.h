/* The generated skeleton, which needs the types of its variables to be declared first. */
#pragma once

#include "wire/control.h"

#include "capture.skel.h"
#include "capture_interpreted.skel.h"
