#include "input/table_method.h"

#include <string.h>

#include "input/grid.h"

static bool suits_a_table(const char *name) {
    return !strcmp(name, "seed") || !strcmp(name, "estimator") || !strcmp(name, "network");
}

static rr_status read_method(rr_document *doc, const char *const *overrides, size_t count,
                             rr_node **root) {
    RR_CHECK(rr_settings_read(doc, "--set", "", overrides, count, root));
    RR_EACH(entry, *root) {
        if (!suits_a_table(entry->name))
            return RR_REFUSE(doc, entry,
                             "a table's fit takes only seed, estimator and network.KEY");
        if (rr_grid_points(entry) > 1)
            return RR_REFUSE(doc, entry, "a table's fit takes one value per key, not a list");
    }
    const rr_node *network = rr_node_find(*root, "network");
    if (!network || !rr_node_find(network, "effort"))
        RR_CHECK(rr_settings_override(doc, *root, "network.effort=thorough"));
    RR_CHECK(rr_settings_complete(doc, *root));
    RR_EACH_KEY(key, RR_IN_SWEEP) {
        if (!suits_a_table(key->name)) rr_settings_remove(*root, key->name);
    }
    const rr_node *estimator = rr_node_find(*root, "estimator");
    if (estimator->number != RR_SPARSE && estimator->number != RR_ERM)
        return RR_REFUSE(doc, estimator, "a table is fitted by the estimator sparse or erm");
    return RR_OK;
}

rr_status rr_method_parse(const char *const *overrides, size_t override_count, rr_method *method,
                          uint64_t *seed, char **settings, rr_error *err) {
    rr_document doc = {.arena = rr_arena_create(), .err = err};
    rr_node *root;
    const rr_status status = read_method(&doc, overrides, override_count, &root);
    *settings = nullptr;
    if (status == RR_OK) {
        *method = rr_grid_method(root);
        *seed = (uint64_t)rr_node_find(root, "seed")->number;
        *settings = rr_settings_echo(root);
    }
    rr_arena_destroy(doc.arena);
    return status;
}
