# Feng and Simon (SPINN): six inputs of 50 or 1000 matter, and the noise is half the size of f.
# Their third function runs on to n = 8000: add --set 'n=[4000, 8000]'.
seed: 1
n: {from: 125, to: 2000, factor: 2}
replicates: 10
test_points: 2000
targets:
  - name: additive
    formula: sin(2*x1) + cos(5*x2) + x3^3 - sin(x4) + x5 - x6^2
    d: 50
  - name: multivariate
    formula: sin(x1*(x1 + x2)) * cos(x3 + x4*x5) * sin(exp(x5) + exp(x6) - x2)
    d: 50
  - name: high-dimensional
    formula: min(x1, x2)*cos(1.5*x3 + 2*x4) + exp(x5 + sin(x4))*x2 + sin(max(x6, x3))*(x5 - x1)
    d: 1000
noise: {law: normal, sd: 0.5, relative_to: rms}
estimator: [sparse, oracle, linear]
