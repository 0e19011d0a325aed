#include "store/checksum.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

#include "store/schema.h"

static bool is_blank(const rr_stored_column *column, const void *row) {
    if (column->type == RR_STORED_TEXT) return !*rr_cell_text(column, row);
    const double value = rr_cell_number(column, row);
    return column->type == RR_STORED_REAL ? isnan(value) : value == 0;
}

static uint64_t hash_row(const rr_schema *schema, rr_kind kind, const void *row) {
    uint64_t sum = 0;
    for (size_t j = 0; j < schema->count; j++) {
        const rr_stored_column *column = &schema->columns[j];
        if (!column->checked || !(column->kinds & kind)) continue;
        const char *cell = (const char *)row + column->offset;
        if (is_blank(column, row)) continue;
        uint64_t bits;
        if (column->type == RR_STORED_TEXT) {
            const char *text = rr_cell_text(column, row);
            bits = XXH3_64bits(text, strlen(text));
        } else if (rr_stored_size(column->type) == sizeof bits) {
            memcpy(&bits, cell, sizeof bits);
        } else {
            bits = *(const uint32_t *)cell;
        }
        /* XXH3 only adds its seed to a short input, so the value is the input. */
        sum += XXH3_64bits_withSeed(&bits, sizeof bits,
                                    XXH3_64bits(column->name, strlen(column->name)));
    }
    return sum;
}

uint64_t rr_hash_fit(rr_kind kind, const rr_fit_row *row) {
    return hash_row(&rr_fit_schema, kind, row);
}

uint64_t rr_hash_entries(size_t before, size_t count, const rr_entry *entries) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const rr_entry *entry = &entries[i];
        const struct {
            int32_t place, layer, row, column;
            double value;
        } record = {(int32_t)(before + i), entry->layer, entry->row, entry->column, entry->value};
        sum += XXH3_64bits(&record, sizeof record);
    }
    return sum;
}

uint64_t rr_hash_contents(rr_contents *contents) {
    uint64_t sum = hash_row(&rr_root_schema, contents->kind, &contents->root);
    for (int k = 0; k < RR_STORED_TABLES; k++) {
        const rr_stored_table table = rr_contents_table(contents, k);
        const char *row = *table.rows;
        for (size_t i = 0; i < *table.count; i++, row += table.schema->row_size) {
            const uint64_t placed[2] = {i, hash_row(table.schema, contents->kind, row)};
            sum += XXH3_64bits(placed, sizeof placed);
        }
    }
    return sum;
}
