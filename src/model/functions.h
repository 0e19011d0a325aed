/* The functions that a formula may call. */
#ifndef RR_MODEL_FUNCTIONS_H
#define RR_MODEL_FUNCTIONS_H

/* The name that muparser knows a function by, in whatever case it was typed; nullptr if unknown. */
const char *rr_function_name(const char *typed);
/* Teaches a muparser handle the function of that name, unless it is built in. */
void rr_function_define(void *parser, const char *name);

#endif
