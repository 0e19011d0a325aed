# The confirmation set of accuracy.py: never tune the estimator on it. The script runs one n and one
# effort at a time.
seed: 20
n: [1000, 8000]
replicates: 2
test_points: 8192
keep_networks: none
noise: {sd: [0.05, 0.3], relative_to: iqr}

targets:
  # Study A: Friedman's three.
  - {name: friedman1, d: 10, formula: 10*sin(pi*x1*x2) + 20*(x3-0.5)^2 + 10*x4 + 5*x5}
  - name: friedman2
    formula: sqrt(x1^2 + (x2*x3 - 1/(x2*x4))^2)
    design: {ranges: [[0, 100], [40*pi, 560*pi], [0, 1], [1, 11]]}
  - name: friedman3
    formula: atan((x2*x3 - 1/(x2*x4))/x1)
    design: {ranges: [[0, 100], [40*pi, 560*pi], [0, 1], [1, 11]]}

  # Study C: Bai, Song and Cheng.
  - name: bai
    formula: 7*x2/(1+x1^2) + 5*sin(x3*x4) + 2*x5
    d: 200
    design: {low: -1, high: 1}

  # Study E: Bauer and Kohler.
  - name: bauer1
    formula: 1/tan(pi/(1+exp(x1^2+2*x2+sin(6*x4^3)-3))) + exp(3*x3+2*x4-5*x5+sqrt(x6+0.9*x7+0.1))
  - name: bauer2
    formula: 2/(x1+0.008) + 3*log(x2^7*x3+0.1)*x4
    d: 7
  - name: bauer3
    formula: 2*log(x1*x2+4*x3+abs(tan(x4))+0.1) + x3^4*x5^2*x6 - x4*x7 + (3*x8^2+x9+2)^(0.1+4*x10^2)
  - name: bauer4
    formula: x1 + tan(x2) + x3^3 + log(x4+0.1) + 3*x5 + x6 + sqrt(x7+0.1)
  - name: bauer5
    formula: exp(sqrt(x1^2+x2^2+x3^2+x4^2+x5^2+x6^2+x7^2))

  # Study F: Feng and Simon, the third with 200 inputs in place of 1000.
  - name: feng1
    formula: sin(2*x1) + cos(5*x2) + x3^3 - sin(x4) + x5 - x6^2
    d: 50
  - name: feng2
    formula: sin(x1*(x1+x2)) * cos(x3+x4*x5) * sin(exp(x5)+exp(x6)-x2)
    d: 50
  - name: feng3
    formula: min(x1,x2)*cos(1.5*x3+2*x4) + exp(x5+sin(x4))*x2 + sin(max(x6,x3))*(x5-x1)
    d: 200

  # Smooth functions of 2, 3 and 4 inputs.
  - name: franke
    let: {u: 9*x1, v: 9*x2}
    formula: 0.75*exp(-((u-2)^2+(v-2)^2)/4) + 0.75*exp(-(u+1)^2/49-(v+1)/10)
      + 0.5*exp(-((u-7)^2+(v-3)^2)/4) - 0.2*exp(-(u-4)^2-(v-7)^2)
  - name: ishigami
    formula: sin(x1) + 7*sin(x2)^2 + 0.1*x3^4*sin(x1)
    design: {low: -pi, high: pi}
  - name: park
    formula: 2/3*exp(x1+x2) - x4*sin(x3) + x3
