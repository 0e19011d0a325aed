# Theorem 4.15: the slowest layer sets the rate, with beta* = beta times min(beta, 1) of each
# layer above it.
seed: 1
n: {from: 256, to: 32768, factor: 2}
replicates: 10
targets:
  - {family: rough, q: [1, 2], d: 5, t: [1, 2], beta: [1, 2]}
  - name: rough-outer # An outer layer below beta = 1 slows the inner one.
    family: rough
    layers: [{d: 5, t: 1, beta: 2}, {d: 1, t: 1, beta: 0.5}]
  - name: wide-outer # The outer layer is the bottleneck.
    family: rough
    layers: [{d: 5, t: 1, beta: 2}, {d: 2, t: 2, beta: 1}]
  - {family: [single-index, additive], d: 5, beta: [1, 2]}
  - {family: link, d: 5, active: 3, beta: 2, outer_beta: [1, 2]}
  - {family: five-variable, beta: 2}
noise: {law: normal, sd: 1}
