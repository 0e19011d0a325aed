# The curse of dimensionality: idle inputs are added to the same kind of target. `oracle` is told
# which inputs matter.
seed: 1
n: 2000
replicates: 10
targets:
  - name: friedman1
    formula: 10*sin(pi*x1*x2) + 20*(x3 - 0.5)^2 + 10*x4 + 5*x5
    d: [5, 10, 20, 50, 100, 200]
  - {family: rough, d: [5, 10, 20, 50, 100, 200], t: 2, beta: 2}
noise: {law: normal, sd: 1}
estimator: [sparse, oracle, dense, kernel, knn, linear, constant]
