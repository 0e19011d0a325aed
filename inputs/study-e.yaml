# Bauer and Kohler 2019, after an unofficial replication. The noise is 5% or 20% of each function's
# interquartile range. m1 to m3 have spikes, hence the many test points.
seed: 1
n: [100, 200]
replicates: 20
test_points: 100000
targets:
  - name: m1
    formula: >
      1/tan(pi/(1 + exp(x1^2 + 2*x2 + sin(6*x4^3) - 3)))
      + exp(3*x3 + 2*x4 - 5*x5 + sqrt(x6 + 0.9*x7 + 0.1))
  - name: m2
    formula: 2/(x1 + 0.008) + 3*log(x2^7*x3 + 0.1)*x4
    d: 7
  - name: m3
    formula: >
      2*log(x1*x2 + 4*x3 + abs(tan(x4)) + 0.1) + x3^4*x5^2*x6 - x4*x7
      + (3*x8^2 + x9 + 2)^(0.1 + 4*x10^2)
  - name: m4
    formula: x1 + tan(x2) + x3^3 + log(x4 + 0.1) + 3*x5 + x6 + sqrt(x7 + 0.1)
  - name: m5
    formula: exp(sqrt(x1^2 + ... + x7^2))
noise: {law: normal, sd: [0.05, 0.2], relative_to: iqr}
estimator: [sparse, dense, kernel, knn, constant]
