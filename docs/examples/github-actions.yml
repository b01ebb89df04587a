# .github/workflows/atomics.yml
# Set the repository variable TL_ATOMIC_WHEEL to the URL of a wheel.
name: Atomics
on: [push, pull_request]

jobs:
  tl-atomic:
    runs-on: ubuntu-latest
    container: nvidia/cuda:13.0.0-devel-ubuntu24.04
    env:
      TL_ATOMIC_WHEEL: ${{ vars.TL_ATOMIC_WHEEL }}
    steps:
      - name: Install packages
        run: apt-get update && apt-get install -y cmake git make python3-venv
      - uses: actions/checkout@v4
      - name: Install tl-atomic
        run: |
          python3 -m venv .tl-atomic
          .tl-atomic/bin/pip install "$TL_ATOMIC_WHEEL"
      - name: Check the atomics
        run: |
          cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
          .tl-atomic/bin/tl-atomic -p build --format=github
