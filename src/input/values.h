/* Checks what is typed for one key, other than a mapping of keys. Everything here is Local. */
#ifndef RR_INPUT_VALUES_H
#define RR_INPUT_VALUES_H

#include "input/document.h"
#include "input/keys.h"

/* Refuses a node as the value of its key, saying what the key takes. */
rr_status rr_refuse_value(rr_document *doc, const rr_node *node);
/* Sets the number, the word or the items of one value of node->key, and respells it plainly. */
rr_status rr_check_value(rr_document *doc, rr_node *node);
/* Turns a range, whose own keys have been checked, into the axis of its values. */
rr_status rr_expand_range(rr_document *doc, rr_node *range);
/* Writes a checked value to its field in `record`. */
void rr_store_value(const rr_node *node, void *record);

#endif
