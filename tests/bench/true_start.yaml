# The compositions whose slopes fall short of the theory's; for bench_true_start.
seed: 2
n: [512, 4096, 32768]
replicates: 2
targets:
  - {family: rough, q: 1, d: 5, t: 2, beta: 1}
  - {family: rough, q: 2, d: 5, t: 1, beta: 1}
  - {family: rough, q: 2, d: 5, t: 2, beta: 2}
