# Does the risk fall at the rate of Theorem 4.3, n^(-2 beta / (2 beta + t))?
# Each target reads t of 5 inputs, and the estimator is not told which.
seed: 1
n: {from: 256, to: 16384, factor: 2}
replicates: 20
targets:
  - {family: rough, d: 5, t: 1, beta: [1, 2]}
  - {family: rough, d: 5, t: 2, beta: [1, 2]}
noise: {law: normal, sd: 1}
network: {effort: fast}
