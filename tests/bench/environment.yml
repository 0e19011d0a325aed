# The peers of the benchmarks; see README.md.
name: relurate-peers
channels: [conda-forge, nodefaults]
dependencies:
  - python
  - h5py
  - jax>=0.10.2
  - jaxlib=*=cpu*
  - lightgbm
  - onnx
  - onnxruntime>=1.26
  - optax
  - pandas
  - pyyaml
  - scipy
