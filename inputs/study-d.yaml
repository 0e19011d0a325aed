# Sun, Song and Liang: 5 of 2000 Gaussian inputs matter, and every pair has correlation 0.5.
seed: 1
n: 10000
replicates: 10
targets:
  - name: sun
    formula: 5*x2/(1 + x1^2) + 5*sin(x3*x4) + 2*x5
    d: 2000
design: {law: gaussian, correlation: 0.5}
noise: {law: normal, sd: 1}
