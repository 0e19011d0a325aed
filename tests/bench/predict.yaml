# The networks of predict.py: single and joined, on few inputs and on many.
n: 4000
replicates: 1
targets:
  - {name: friedman1, d: [10, 100], formula: 10*sin(pi*x1*x2) + 20*(x3-0.5)^2 + 10*x4 + 5*x5}
  - {name: rough, family: rough, q: 0, d: 2, t: 2, beta: 1}
noise: {sd: 0.3}
network: {effort: [fast, thorough]}
