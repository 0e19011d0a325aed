/* Draws a target of a random family: wires its layers, fills them and scales them. */
#include <gsl/gsl_qrng.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "model/bumps.h"
#include "model/family.h"
#include "model/stages.h"

/* At least one draw in ten is accepted, so MOST_TRIES is never reached; if it were, the limit on
 * the gain would still hold. */
enum { MOST_TRIES = 1000, PILOT_BLOCKS = 16, SOBOL_INPUTS = 40 };

/* Points spread evenly over the cube of the inputs that f0 reads. */
typedef struct {
    int count, *columns;
    gsl_qrng *sobol;
    rr_stream stream;
    double shift[SOBOL_INPUTS];
} pilot;

static void restart_pilot(pilot *p, uint64_t key) {
    gsl_qrng_init(p->sobol);
    p->stream = rr_stream_open(key, 0);
    for (unsigned i = 0; i < p->sobol->dimension; i++) p->shift[i] = rr_random_uniform(&p->stream);
}

static void next_pilot_block(pilot *p, double *values) {
    const int even = (int)p->sobol->dimension;
    for (size_t k = 0; k < RR_BLOCK; k++) {
        double point[SOBOL_INPUTS];
        gsl_qrng_get(p->sobol, point);
        for (int i = 0; i < even; i++) {
            /* Stretched a little: dyadic points would meet each fine bump at the same place. */
            const double u = point[i] * (1 - 1e-4 * M_SQRT2) + p->shift[i];
            values[(size_t)p->columns[i] * RR_BLOCK + k] = u - (int)u;
        }
    }
    for (int i = even; i < p->count; i++) { /* A Latin hypercube beyond the reach of Sobol's. */
        double *column = values + (size_t)p->columns[i] * RR_BLOCK;
        for (size_t k = 0; k < RR_BLOCK; k++) {
            const double place = rr_random_uniform(&p->stream) * (double)(k + 1);
            const size_t other = RR_MIN((size_t)place, k);
            if (other < k) column[k] = column[other];
            column[other] = ((double)k + place - (double)other) / RR_BLOCK;
        }
    }
}

static double sd_of(const double *values, size_t count) {
    double sum = 0, squares = 0;
    for (size_t k = 0; k < count; k++) sum += values[k], squares += values[k] * values[k];
    return sqrt(fmax(0, squares / count - sum * sum / count / count));
}

/* Deals a shuffled deck of the layer's inputs to the components that matter, round and round, so
 * that they overlap as little as they can. `needed` lists those components. */
static void wire_layer(rr_layer *layer, int reads, const int *needed, int count, uint64_t key) {
    const int d = layer->inputs;
    int *deck = layer->wiring = RR_NEW(int, 2 * (size_t)d);
    rr_stream stream = rr_stream_open(key, 0);
    for (int j = 0; j < d; j++) deck[j] = j;
    for (int j = 0; j < d && j < (double)reads * count; j++) {
        const size_t other = (size_t)j + rr_random_below(&stream, (size_t)(d - j));
        const int card = deck[other];
        deck[other] = deck[j];
        deck[j] = card;
    }
    memcpy(deck + d, deck, (size_t)d * sizeof *deck);
    for (int k = 0; k < count; k++)
        layer->components[needed[k]] =
            (rr_component){.gain = 1, .reads = reads, .input = deck + (int64_t)k * reads % d};
}

static void wire(rr_drawn *f, const rr_problem *problem, const rr_composition *g, uint64_t key) {
    static const int five[] = {0, 2, 3, 0, 3, 4, 4}, output = 0;
    const int *needed = &output;
    int count = 1;
    for (int i = f->layers - 1; i >= 0; needed = f->layer[i--].wiring) {
        wire_layer(&f->layer[i], g->t[i], needed, count, rr_key_integer(key, (uint64_t)i));
        count = (int)fmin((double)count * g->t[i], g->d[i]);
    }
    for (size_t k = 0; k < 3 && problem->target.family == RR_FAMILY_FIVE_VARIABLE; k++)
        f->layer[0].components[k] =
            (rr_component){.gain = 1, .reads = k < 2 ? 3 : 1, .input = five + 3 * k};
}

/* Draws bumps until they spread enough over the block that the layer holds. Returns their sd. */
static double draw_spread(rr_drawn *f, int layer, int component, const rr_stage *stage, double beta,
                          rr_stream *keys) {
    rr_component *g = &f->layer[layer].components[component];
    double sd = 0;
    for (int i = 0; i < MOST_TRIES && sd < RR_ACCEPTED_SD * stage->rms; i++) {
        rr_bumps_draw(g, beta, stage->levels, rr_random_bits(keys));
        sd = sd_of(rr_drawn_component(f, layer, component, RR_BLOCK), RR_BLOCK);
    }
    return sd;
}

static void set_gain(rr_component *g, const rr_stage *stage, double sd) {
    g->gain = isnan(stage->sd) ? stage->most_gain : fmin(stage->most_gain, stage->sd / sd);
}

/* Fills an inner layer, and passes the block on through it. */
static void draw_inner(rr_drawn *f, const rr_problem *problem, const rr_facts *facts, int layer,
                       const rr_stage *common, uint64_t key) {
    for (int k = 0; k < f->layer[layer].about.components; k++) {
        rr_component *g = &f->layer[layer].components[k];
        if (!g->reads) continue;
        const rr_stage stage =
            g->reads == facts->composition.t[layer]
                ? *common
                : rr_stage_of(problem, facts, layer, g->reads, (rr_interval){0, 1});
        rr_stream keys = rr_stream_open(key, (uint64_t)k);
        if (stage.sum) g->kind = &rr_sum_kind;
        set_gain(g, &stage,
                 stage.sum
                     ? NAN
                     : draw_spread(f, layer, k, &stage, facts->composition.beta[layer], &keys));
        rr_drawn_component(f, layer, k, RR_BLOCK);
    }
}

/* Fills the last layer, and scales it by the sd of f0 over the whole pilot. */
static void draw_outer(rr_drawn *f, const rr_stage *stage, double beta, pilot *p, uint64_t key) {
    const int layer = f->layers - 1;
    rr_component *g = f->layer[layer].components;
    rr_stream keys = rr_stream_open(key, 0);
    double values[PILOT_BLOCKS * RR_BLOCK], sd = 0;
    if (stage->sum) { /* Of independent terms with known sds: nothing to measure. */
        g->kind = &rr_sum_kind;
        sd = stage->rms;
    }
    for (int i = 0; i < MOST_TRIES && sd < RR_LEAST_SD * stage->rms; i++) {
        draw_spread(f, layer, 0, stage, beta, &keys);
        restart_pilot(p, ~key);
        for (size_t b = 0; b < PILOT_BLOCKS; b++) {
            next_pilot_block(p, f->layer[0].values);
            memcpy(values + b * RR_BLOCK, rr_drawn_evaluate(f, RR_BLOCK),
                   RR_BLOCK * sizeof *values);
        }
        sd = sd_of(values, RR_COUNT(values));
    }
    set_gain(g, stage, sd);
}

void rr_random_draw(const rr_problem *problem, const rr_facts *facts, uint64_t key, double,
                    rr_drawn *f) {
    const rr_composition *g = &facts->composition;
    rr_stage stages[RR_MAX_LAYERS];
    rr_stages_of(problem, facts, stages);
    rr_drawn_create(f, g->layers, g->d);
    wire(f, problem, g, rr_key_text(key, "wiring"));

    pilot p;
    p.count = rr_drawn_inputs(f, &p.columns);
    p.sobol = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)RR_MIN(p.count, SOBOL_INPUTS));
    restart_pilot(&p, rr_key_text(key, "pilot"));
    next_pilot_block(&p, f->layer[0].values);
    for (int i = 0; i < g->layers; i++) {
        rr_model_layer *about = &f->layer[i].about;
        about->range = stages[i].range;
        about->radius = fmin(stages[i].radius, g->radius);
        about->exact = true;
        about->sum = stages[i].sum;
        if (i < g->layers - 1)
            draw_inner(f, problem, facts, i, &stages[i], rr_key_integer(key, (uint64_t)i));
        else
            draw_outer(f, &stages[i], g->beta[i], &p, rr_key_integer(key, (uint64_t)i));
    }
    gsl_qrng_free(p.sobol);
    free(p.columns);
}
