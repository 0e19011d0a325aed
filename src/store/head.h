/* Moves an rr_contents to and from an open file. Private to the store; serial driver only. */
#ifndef RR_STORE_HEAD_H
#define RR_STORE_HEAD_H

#include "store/h5.h"

bool rr_head_create(hid_t file, rr_contents *contents);
/* False unless the contents match their checksum. Free them whatever the outcome. Call it
 * under the guard (guard.h). */
bool rr_head_read(hid_t file, rr_contents *contents);

/* Opens the file and overwrites its statistics, which changes no metadata. */
bool rr_head_update(const char *path, rr_contents *contents);

#endif
