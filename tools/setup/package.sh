# shellcheck shell=bash disable=SC2154
# Builds the wheel and the tarball, which need no LLVM, and the .deb.

# conda-forge builds LLVM for glibc 2.17, the oldest of any toolchain at hand.
portable_packages=(
  clangdev=22.1 clangxx=22.1 llvmdev=22.1 lld=22.1 zlib zstd-static
  "sysroot_linux-$(uname -m | sed s/x86_//)=2.17"
)

build_wheel() {
  local prefix=$downloads/portable raw=$build/portable-wheel
  [[ -x $prefix/bin/ld.lld ]] || install_from_conda "$prefix" "${portable_packages[@]}"
  rm -rf "$raw"
  CC=$prefix/bin/clang CXX=$prefix/bin/clang++ LLVM_ROOT=$prefix \
    python -m pip wheel --quiet --disable-pip-version-check --no-deps \
    --wheel-dir "$raw" -C build-dir="$build/portable" \
    -C cmake.define.TL_ATOMIC_STATIC=ON -C cmake.define.TL_ATOMIC_PORTABLE=ON "$root"
  # This fails if the wheel needs more than such a system has.
  auditwheel repair --plat "manylinux_2_17_$(uname -m)" --wheel-dir "$1" "$raw"/*.whl
}

# Writes the tree in the wheel $1 to a tarball beside it.
repack_wheel() {
  local scratch=$build/portable-tree version name
  IFS=- read -r _ version _ <<<"${1##*/}"
  name=tl-atomic-$version-linux-$(uname -m)
  rm -rf "$scratch"
  python -m zipfile --extract "$1" "$scratch"
  mv "$scratch/tl_atomic/_native" "$scratch/$name"
  chmod +x "$scratch/$name/bin/tl-atomic"
  ln -s tl-atomic "$scratch/$name/bin/tl-atomic-nvcc"
  tar -C "$scratch" --owner=0 --group=0 -czf "${1%/*}/$name.tar.gz" "$name"
}

package() {
  local packages=$build/packages
  rm -rf "$packages"
  build_wheel "$packages"
  repack_wheel "$packages"/*.whl
  if grep -q 'CPACK_GENERATOR.*DEB' "$build/CPackConfig.cmake"; then
    build_project
    cpack --config "$build/CPackConfig.cmake" -G DEB -B "$packages"
  fi
  say "The packages are in $packages"
}
