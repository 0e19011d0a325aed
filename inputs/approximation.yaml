# Approximation error against non-zeros, between the bounds of Theorems 4.5 and 4.19:
#
#     relurate construct inputs/approximation.yaml -o approximation.h5
#
# Nothing is trained. Each n only sets the size of an explicit network; add --variant for the
# cheaper form. The measured error falls like (non-zeros)^(-beta/d), up to logarithms.
n: {from: 100, to: 1e7, factor: 10}
targets:
  - {family: rough, K: 1, d: [1, 2], beta: [1, 2]}
