# Friedman's three MARS functions, as the R package mlbench defines them. On one sample of the
# first at n = 200, Kuhn and Johnson's figures amount to risks of 0.60 (MARS), 3.27 (SVM) and
# 8.75 (k-NN).
seed: 1
n: 200
replicates: 30
targets:
  - name: friedman1
    formula: 10*sin(pi*x1*x2) + 20*(x3 - 0.5)^2 + 10*x4 + 5*x5
    d: 10
    noise: {sd: 1}
  - name: friedman2
    formula: sqrt(x1^2 + (x2*x3 - 1/(x2*x4))^2)
    design: {ranges: [[0, 100], [40*pi, 560*pi], [0, 1], [1, 11]]}
    noise: {sd: 125}
  - name: friedman3
    formula: atan((x2*x3 - 1/(x2*x4))/x1)
    design: {ranges: [[0, 100], [40*pi, 560*pi], [0, 1], [1, 11]]}
    noise: {sd: 0.1}
estimator: [sparse, kernel, knn, linear]
network: {effort: thorough}
