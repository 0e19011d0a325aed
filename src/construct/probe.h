/* Tests a function against the class that it declares, at a few thousand points. Local. */
#ifndef RR_CONSTRUCT_PROBE_H
#define RR_CONSTRUCT_PROBE_H

#include "base/status.h"
#include "construct/function.h"

/* RR_BAD_INPUT, with the value seen, if a component is not finite, leaves the next layer's domain,
 * or evidently has a Hoelder norm above its layer's radius. A radius of NaN is replaced by one a
 * little above the norm seen, which proves nothing. */
rr_status rr_function_probe(rr_function *function, rr_error *err);

#endif
