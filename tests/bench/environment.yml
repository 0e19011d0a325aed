# The peers of the benchmarks; see README.md.
name: relurate-peers
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - h5py
  - jax
  - jaxlib=*=cpu*
  - lightgbm
  - onnx
  - onnxruntime
  - optax
  - pandas
  - pyyaml
  - scipy
