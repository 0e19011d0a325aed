/* Finds keys by name, and puts them into words. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "input/keys.h"

static int fold(char letter) {
    return letter == '-' || letter == ' ' ? '_' : tolower((unsigned char)letter);
}

bool rr_same_word(const char *a, const char *b) {
    for (; *a && fold(*a) == fold(*b); a++) b++;
    return !*a && !*b;
}

bool rr_means(const char *typed, const char *word) {
    static const char *const synonyms[][2] = {{"gaussian", "normal"},
                                              {"normal", "gaussian"},
                                              {"student", "t"},
                                              {"student-t", "t"},
                                              {"laplacian", "laplace"},
                                              {"double-exponential", "laplace"},
                                              {"box", "uniform"},
                                              {"least-favorable", "least-favourable"},
                                              {"ols", "linear"},
                                              {"k-nn", "knn"},
                                              {"kernel-ridge", "kernel"},
                                              {"krr", "kernel"},
                                              {"true", "all"},
                                              {"false", "none"},
                                              {"sigma", "sd"},
                                              {"std", "sd"},
                                              {"nu", "df"},
                                              {"dof", "df"},
                                              {"rho", "correlation"},
                                              {"min", "low"},
                                              {"max", "high"},
                                              {"range", "ranges"},
                                              {"reps", "replicates"},
                                              {"dim", "d"},
                                              {"p", "d"},
                                              {"smoothness", "beta"},
                                              {"radius", "K"},
                                              {"by", "step"},
                                              {"distribution", "law"},
                                              {"type", "law"},
                                              {"type", "family"},
                                              {"method", "estimator"},
                                              {"L", "depth"},
                                              {"N", "width"},
                                              {"s", "sparsity"},
                                              {"F", "clip"}};
    for (size_t i = 0; i < RR_COUNT(synonyms); i++)
        if (rr_same_word(typed, synonyms[i][0]) && !strcmp(word, synonyms[i][1])) return true;
    return rr_same_word(typed, word);
}

const rr_key *rr_key_find(rr_section section, const char *name) {
    RR_EACH_KEY(key, section) {
        if (rr_same_word(key->name, name)) return key;
    }
    return nullptr;
}

const char *rr_key_prefix(const rr_key *key) {
    static const char *const prefixes[] = {"",       "",         "",           "design.",
                                           "noise.", "network.", "construct.", ""};
    return prefixes[key->section];
}

static void describe_number(rr_text *text, const rr_key *key) {
    rr_text_add(text, key->whole ? "a whole number" : "a number");
    if (isfinite(key->high))
        rr_text_add(text, " from %g to %g", key->low, key->high);
    else if (isfinite(key->low))
        rr_text_add(text, key->above ? " above %g" : " of at least %g", key->low);
}

char *rr_key_takes(const rr_key *key) {
    static const char *const shapes[] = {[RR_TYPE_FLAG] = "true or false",
                                         [RR_TYPE_TEXT] = "text",
                                         [RR_TYPE_SECTION] = "a mapping of keys",
                                         [RR_TYPE_DEFINITIONS] = "a mapping of names to formulas",
                                         [RR_TYPE_INTERVAL] = "[low, high]",
                                         [RR_TYPE_INTERVALS] = "a list of [low, high]",
                                         [RR_TYPE_TEXTS] = "a list of formulas",
                                         [RR_TYPE_LAYERS] = "a list of mappings"};
    if (shapes[key->type]) return rr_format("%s", shapes[key->type]);
    rr_text text = {};
    const bool numeric = key->type != RR_TYPE_WORD;
    for (const char *const *word = key->words; word && *word; word++)
        rr_text_add(&text, "%s%s",
                    word == key->words   ? ""
                    : word[1] || numeric ? ", "
                                         : " or ",
                    *word);
    if (key->words && numeric) rr_text_add(&text, " or ");
    if (numeric) describe_number(&text, key);
    return text.chars;
}

char *rr_key_suggest(rr_section section, const char *name) {
    static const char *const places[] = {"at the top level",  "in a target",   "in a layer",
                                         "under 'design'",    "under 'noise'", "under 'network'",
                                         "under 'construct'", "in a range"};
    const rr_key *nearest = nullptr;
    double least = INFINITY;
    for (const rr_key *key = rr_keys; key < rr_keys + rr_key_count; key++) {
        /* An exact match elsewhere beats a near one here. */
        const double slip = rr_means(name, key->name) ? 0 : rr_misspelling(name, key->name);
        const double cost = slip + (key->section == section ? 0 : 0.75);
        if (cost < least) {
            least = cost;
            nearest = key;
        }
    }
    if (nearest && nearest->section == section)
        return rr_format("did you mean '%s'?", nearest->name);
    if (nearest && !*rr_key_prefix(nearest) && !strcmp(nearest->name, name))
        return rr_format("it belongs %s", places[nearest->section]);
    if (nearest)
        return rr_format("did you mean '%s%s'? It belongs %s", rr_key_prefix(nearest),
                         nearest->name, places[nearest->section]);
    rr_text text = {};
    RR_EACH_KEY(key, section) {
        if (!text.length)
            rr_text_add(&text, "the keys %s are %s", places[section], key->name);
        else
            rr_text_add(&text, ", %s", key->name);
    }
    return text.chars;
}
