# Valdes, Arbelo, Interian and Friedman 2021 (Lockout): Friedman 1 among 200 inputs, with and
# without its linear terms. Their sparse network has a risk of about 3.2 on the first.
seed: 1
n: 1000
replicates: 10
targets:
  - name: friedman1
    formula: 10*sin(pi*x1*x2) + 20*(x3 - 0.5)^2 + 10*x4 + 5*x5
    d: 200
  - name: friedman1-nonlinear
    formula: 10*sin(pi*x1*x2) + 20*(x3 - 0.5)^2
    d: 200
noise: {law: normal, sd: 0.5, relative_to: sd}
estimator: [sparse, oracle, linear]
network: {effort: thorough}
