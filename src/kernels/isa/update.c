/* The elementwise kernels, and this build's table. */
#include "kernels/isa/vector.h"

static void update(const rr_adam *adam, const rr_adam_step *step) {
    const unsigned mode = flush_subnormals();
    const rr_adam a = *adam;
    const rr_adam_step s = *step;
    for (size_t i = 0; i < a.count; i += LANES) {
        const vec g = *(vec *)(a.gradient + i) * s.gradient_scale;
        vec *mean = (vec *)(a.mean + i), *square = (vec *)(a.square + i);
        const vec m = g + RR_ADAM_MEAN_MEMORY * (*mean - g);
        const vec v = g * g + RR_ADAM_SQUARE_MEMORY * (*square - g * g);
        const vec penalty = *(vec *)(a.penalty + i), threshold = penalty * s.threshold;
        vec w = *(vec *)(a.value + i) - s.rate * m / root(v * s.square_scale + 1e-16f);
        w -= smaller(threshold, larger(-threshold, w)) + penalty * s.decay * w;
        w = smaller(splat(s.limit), larger(splat(-s.limit), w));
        *mean = m;
        *square = v;
        *(vec *)(a.value + i) = w;
        *(vec *)(a.total + i) += w;
    }
    restore_subnormals(mode);
}

static void multiply(size_t count, const float *a, const float *b, float *product) {
    for (size_t i = 0; i < count; i++) product[i] = a[i] * b[i];
}

#define QUOTE_(word) #word
#define QUOTE(word) QUOTE_(word)

const rr_kernels PER_ISA(rr_kernels) = {QUOTE(RR_ISA),    RR_VECTOR_BYTES, PER_ISA(rr_evaluate),
                                        PER_ISA(rr_pass), update,          multiply};
