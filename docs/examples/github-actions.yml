# .github/workflows/atomics.yml
# Set the repository variables TL_ATOMIC_URL, and TL_ATOMIC_REV to a commit.
name: Atomics
on: [push, pull_request]

jobs:
  tl-atomic:
    runs-on: ubuntu-latest
    container: nvidia/cuda:13.0.0-devel-ubuntu24.04
    env:
      TL_ATOMIC_URL: ${{ vars.TL_ATOMIC_URL }}
      TL_ATOMIC_REV: ${{ vars.TL_ATOMIC_REV }}
      TL_ATOMIC_DOWNLOADS: .tl-atomic/downloads
    steps:
      - name: Install packages
        run: apt-get update && apt-get install -y cmake git make python3-pip
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: .tl-atomic
          key: tl-atomic-${{ vars.TL_ATOMIC_REV }}
      - name: Build tl-atomic
        run: |
          test -d .tl-atomic || git clone "$TL_ATOMIC_URL" .tl-atomic
          git -C .tl-atomic checkout "$TL_ATOMIC_REV"
          .tl-atomic/tools/dev build
      - name: Check the atomics
        run: |
          cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
          .tl-atomic/build/bin/tl-atomic -p build --format=github
