# Risk against the number of non-zeros s. `erm` spends the whole budget, so its risk falls with the
# bias and rises again with the variance; `sparse` treats s as a ceiling.
seed: 1
n: 2000
replicates: 10
targets:
  - {family: rough, d: 2, t: 2, beta: 1}
  - name: friedman1
    formula: 10*sin(pi*x1*x2) + 20*(x3 - 0.5)^2 + 10*x4 + 5*x5
    d: 10
noise: {law: normal, sd: 1}
estimator: [erm, sparse]
network: {sparsity: [30, 45, 60, 80, 110, 150, 220, 320, 450, 640]}
