# Bai, Song and Cheng 2020. Their sparse variational network has a test RMSE of about 1.2, a risk
# of about 0.44.
seed: 1
n: 3000
replicates: 30
test_points: 10000
targets:
  - name: bai
    formula: 7*x2/(1 + x1^2) + 5*sin(x3*x4) + 2*x5
    d: 200
design: {law: uniform, low: -1, high: 1}
noise: {law: normal, sd: 1}
network: {effort: thorough}
