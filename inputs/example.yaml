# Every kind of setting, with comments. Only `n` and `targets` are required; docs/sweep-file.md
# lists all keys. See what this file would run with
#
#     relurate plan inputs/example.yaml
#
# A list where one value is expected is an axis: the sweep runs every combination.
# Any key can be changed on the command line: --set replicates=2 --set network.effort=default

seed: 1                  # keys every random number; the same seed gives the same results

# Sample sizes. Also a list, [250, 1e3, 2^12], or {from, to, step}, or {from, to, count}.
n: {from: 256, to: 2048, factor: 2}

replicates: 5            # independent samples per configuration
test_points: 8192        # fresh points on which each fit's risk is measured
keep_networks: all       # or none, or how many replicates of each configuration keep theirs

targets:
  # A random composition with exactly the stated smoothness, redrawn for each replicate.
  - family: rough
    q: 0                 # q + 1 layers
    d: [1, 5]            # inputs
    t: [1, 2]            # inputs that one component reads; t = 2 with d = 1 is skipped
    beta: 1              # Hoelder smoothness
    sd: 1.5              # standard deviation of the target

  # The same family, layer by layer.
  - name: two-layer      # starts the labels of its curves
    family: rough
    layers:
      - {d: 5, t: 2, beta: 2}
      - {d: 2, t: 2, beta: 1}

  # A formula in x1, x2, ... The inputs that it does not read are there to mislead the fit.
  - name: friedman1
    formula: 10*sin(pi*x1*x2) + 20*(x3-0.5)^2 + 10*x4 + 5*x5
    d: 10

  # A formula that declares its class, and so gets the theory's rate and bounds.
  - name: ridge
    formula: sin(x1 + x2)
    layers: [{d: 2, t: 2, beta: 4}]
    K: 16                # a bound on its Hoelder norm

  # Named sub-expressions, and a design and noise of its own.
  - name: friedman3
    let: {reactance: x2*x3 - 1/(x2*x4)}
    formula: atan(reactance/x1)
    design: {ranges: [[0, 100], [40*pi, 560*pi], [0, 1], [1, 11]]}   # one interval per input
    noise: {sd: 0.1}     # the keys left out here come from the sweep's noise, below

design:                  # the law of the inputs
  law: uniform           # or tilted, gaussian, manifold
  low: 0
  high: 1

noise:
  law: normal            # or t, laplace, contaminated
  sd: 1
  relative_to: none      # sd, iqr or rms: the level is then a multiple of that measure of the target

# sparse, erm, oracle, dense, constant, linear, knn or kernel. All see the same samples.
estimator: [sparse, linear]

# The class F(L,N,s,F), fixed before the data are seen. Each limit is a number, `auto`, or `theory`,
# which acts as `auto` for a target that declares no class. Rivals outside the class ignore all this.
network:
  effort: fast           # or default, thorough
  depth: theory          # L
  width: theory          # N
  sparsity: theory       # s
  clip: theory           # F
  measure_gap: false     # true also estimates how far the fit is from the best in the class
