- id: tl-atomic
  name: tl-atomic
  description: Checks CUDA atomics. Builds the command once, against LLVM 22.
  entry: tl-atomic
  language: python
  files: \.(cuh?|h|hpp)$
  require_serial: true

- id: tl-atomic-system
  name: tl-atomic
  description: Checks CUDA atomics with the tl-atomic on PATH.
  entry: tl-atomic
  language: system
  files: \.(cuh?|h|hpp)$
  require_serial: true
