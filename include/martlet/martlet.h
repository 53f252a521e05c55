/* All of libmartlet. See docs/library.md. */
#ifndef MARTLET_MARTLET_H
#define MARTLET_MARTLET_H

#include "martlet/energy.h"
#include "martlet/plasma.h"
#include "martlet/solver.h"
#include "martlet/status.h"
#include "martlet/version.h"

#endif
