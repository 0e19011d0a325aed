# Theorem 4.16: on the least favourable functions, no estimator's mean risk is below lower_bound.
# The bound is on the average over the functions, so each replicate draws a new one.
seed: 1
n: {from: 256, to: 16384, factor: 4}
replicates: 10
targets:
  - {family: least-favourable, d: 1, beta: [0.5, 1], K: 10}
  - {family: least-favourable, d: 2, beta: 1, K: 30}
  - name: composition
    family: least-favourable
    layers: [{d: 1, t: 1, beta: 1}, {d: 1, t: 1, beta: 0.5}]
    K: 2
noise: {law: normal, sd: 0.5}
estimator: [sparse, kernel, knn, linear, constant]
network: {effort: fast}
