# Builds the packages of a tag, tests the wheel, and drafts a release with them.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  packages:
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: tools/dev package
      - name: Test the wheel
        run: |
          TL_ATOMIC_WHEEL=$(realpath build/packages/*.whl) \
            tools/dev run pytest test/package/test_wheel.py
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create --draft "$GITHUB_REF_NAME" \
            $(find build/packages -maxdepth 1 -type f)
