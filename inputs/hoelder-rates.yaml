# Theorem 4.3: the slope is -2 beta / (2 beta + t), alone and hidden among 20 inputs.
seed: 1
n: {from: 256, to: 32768, factor: 2}
replicates: 10
targets:
  - {family: rough, t: [1, 2], beta: [0.5, 1, 1.5, 2]}
  - {family: rough, d: 20, t: [1, 2], beta: [0.5, 1, 1.5, 2]}
noise: {law: normal, sd: 1}
