# Padilla, Tansey and Chen: heavy-tailed noise, some of it heteroscedastic. It is symmetric, so
# least squares aims at their median.
seed: 1
n: [100, 1000, 10000]
replicates: 20
test_points: 10000
targets:
  - name: scenario1
    let: {u: sqrt(x1) + x1*x2, v: cos(2*pi*x2)}
    formula: sqrt(u + v^2) + u^2*v
    noise: {law: t, df: 2, scale: sqrt(sum((x - 0.5)^2))}
  - name: scenario2
    formula: sqrt(sum(x))
    d: 5
    noise: {law: laplace, scale: 2}
  - name: scenario3
    let: {S: sum(x), u: sqrt(x1^2 + S - x1)}
    formula: u + sqrt(u + u*S^3)
    d: 10
    noise: {law: t, df: 3, scale: 1}
  - name: scenario4
    formula: x1^2 + x2^2
    noise: {law: laplace, scale: 2}
  - name: scenario5
    formula: sqrt(x1 + x2) + (x1 < 0.5)
    noise: {law: t, df: 2, scale: sqrt(x1 + 0.5*x2)}
estimator: [sparse, dense]
