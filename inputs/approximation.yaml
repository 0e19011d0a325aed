# Approximation error against non-zeros, between the bounds of Theorems 4.5 and 4.19:
#
#     relurate construct inputs/approximation.yaml -o approximation.h5
#
# Nothing is trained. Each n only sets the size of an explicit network; add --variant for the
# cheaper form. Both bounds fall like (non-zeros)^(-beta/d), up to powers of the depth and of
# logarithms. The lower one is for the worst function of the class, so one function may beat it.
n: {from: 100, to: 1e7, factor: 10}
targets:
  - {family: rough, d: 1, beta: [0.5, 1]}
  # Each K is the Hoelder norm, rounded up: the sups of the derivatives plus the top seminorms.
  - {name: sine, formula: sin(2*pi*x1), beta: 2, K: 47}
  - {name: ridge, formula: sin(x1 + x2), beta: 2, K: 7}
  - {name: smooth ridge, formula: sin(x1 + x2), beta: 3, K: 12}
