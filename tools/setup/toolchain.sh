# shellcheck shell=bash disable=SC2154
# Finds the programs that the project needs and puts them on PATH. What is
# missing comes from Debian's packages if they can be installed, else from
# conda-forge, into the download folder.

declare -A debian_packages=(
  [llvm]="clang-22 clang-format-22 clang-tidy-22 libclang-22-dev
          libclang-cpp22-dev llvm-22-dev llvm-22-tools"
  [static]="lld-22 libzstd-dev zlib1g-dev"
  [cmake]=cmake [ninja]=ninja-build [ccache]=ccache [g++]=g++
  [python]=python3-venv [git]=git [make]=make [bear]=bear [clangd]=clangd-22
  [pip]=python3-pip [sanitizers]=libclang-rt-22-dev
)
declare -A conda_packages=(
  [llvm]="clangdev=22.1 clangxx=22.1 clang-tools=22.1 llvmdev=22.1"
  [static]="lld=22.1 zlib zstd-static"
  # CUDA 12.9 accepts no newer host compiler.
  [cmake]=cmake [ninja]=ninja [ccache]=ccache [g++]="gxx=14"
  [python]="python=3.12" [git]=git [make]=make [bear]=bear
  [clangd]="clang-tools=22.1" [sanitizers]="compiler-rt=22.1"
)

llvm_prefix() { dirname "$(dirname "$(realpath "$(command -v clang-22)")")"; }

# Succeeds if the need, a key of the tables above, is met.
is_met() {
  local prefix
  case $1 in
  llvm)
    have clang-22 && prefix=$(llvm_prefix) &&
      [[ -x $prefix/bin/clang-tidy && -x $prefix/bin/clang-format &&
        -e $prefix/include/clang-tidy/ClangTidyCheck.h &&
        -e $prefix/lib/libclang-cpp.so && -d $prefix/lib/cmake/llvm &&
        (-x $prefix/bin/FileCheck || -x $prefix/libexec/llvm/FileCheck) ]]
    ;;
  static)
    have clang-22 && prefix=$(llvm_prefix) && [[ -x $prefix/bin/ld.lld ]] &&
      echo 'int main() {}' | clang-22 -x c -L"$prefix/lib" -l:libz.a \
        -l:libzstd.a -o /dev/null - 2>/dev/null
    ;;
  clangd) have clang-22 && [[ -x $(llvm_prefix)/bin/clangd ]] ;;
  sanitizers)
    have clang-22 && echo 'int main() {}' |
      clang-22 -x c -fsanitize=address,undefined -o /dev/null - 2>/dev/null
    ;;
  cmake) have cmake && is_at_least 3.21 "$(cmake --version)" ;;
  python)
    python3 -c 'import ensurepip' 2>/dev/null &&
      is_at_least 3.11 "$(python3 --version)"
    ;;
  *) have "$1" ;;
  esac
}

# Succeeds if the first version number in the text $2 is $1 or later.
is_at_least() {
  [[ $2 =~ [0-9]+\.[0-9]+ ]] && printf '%s\n' "$1" "${BASH_REMATCH[0]}" | sort -VC
}

# Installs each need that Debian's archive can meet, given root.
install_from_debian() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq) need
  have apt-get || return 0
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return 0
    apt=(sudo -n "${apt[@]}")
  fi
  "${apt[@]}" update || return 0
  for need; do
    say "Installing $need from Debian's packages"
    # shellcheck disable=SC2086
    "${apt[@]}" install -y --no-install-recommends ${debian_packages[$need]} \
      >/dev/null || say "Debian's packages have no $need"
  done
}

# Adds the packages $2... to the conda environment $1.
install_from_conda() {
  local client verb=create
  say "Installing ${*:2} from conda-forge into $1"
  client=$(command -v micromamba mamba conda | head -n 1) || true
  if [[ -z $client ]]; then
    client=$downloads/micromamba/bin/micromamba
    [[ -x $client ]] || install_micromamba "$downloads/micromamba"
  fi
  [[ ! -d $1/conda-meta ]] || verb=install
  "$client" "$verb" --yes --prefix "$1" \
    --override-channels --channel conda-forge "${@:2}" >/dev/null ||
    die "could not install ${*:2} from conda-forge"
}

# Bootstraps a conda client through the conda library that PyPI has.
install_micromamba() {
  python3 -m pip --version &>/dev/null || install_from_debian pip
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --upgrade \
    --target "$1.rattler" py-rattler==0.28.0 ||
    die "installing from conda-forge needs micromamba, mamba, conda or pip"
  PYTHONPATH=$1.rattler python3 "$root/tools/setup/install_micromamba.py" "$1"
  rm -rf "$1.rattler"
}

set_up_cuda() {
  local version=${TL_ATOMIC_CUDA-} home nvcc
  local conda=$downloads/cuda-${version:-13.0}
  for nvcc in "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" "$(command -v nvcc)" \
    /usr/local/cuda/bin/nvcc "$conda/bin/nvcc"; do
    [[ -x $nvcc && $("$nvcc" --version) =~ release\ ([0-9.]+) ]] || continue
    [[ ${version:-${BASH_REMATCH[1]}} == "${BASH_REMATCH[1]}" ]] || continue
    is_at_least 12.9 "${BASH_REMATCH[1]}" || continue
    home=$(dirname "$(dirname "$nvcc")")
    break
  done
  if [[ -z ${home-} ]]; then
    home=$conda
    # Clang's CUDA wrapper includes a cuRAND header.
    install_from_conda "$home" "cuda-version=${version:-13.0}" \
      cuda-nvcc cuda-cudart-dev cuda-cccl cuda-nvrtc libcurand-dev
  fi
  export CUDA_HOME=$home
  [[ $(command -v nvcc) == "$home/bin/nvcc" ]] || PATH=$home/bin:$PATH
}

# Sets up all that a build needs, and the further needs $@.
set_up_toolchain() {
  local conda=$downloads/toolchain need missing=() packages=()
  PATH=$conda/bin:$PATH
  for need in llvm static cmake ninja ccache g++ "$@"; do
    is_met "$need" || missing+=("$need")
  done
  if ((${#missing[@]})); then
    install_from_debian "${missing[@]}"
    hash -r
  fi
  for need in "${missing[@]}"; do
    # shellcheck disable=SC2206
    is_met "$need" || packages+=(${conda_packages[$need]})
  done
  if ((${#packages[@]})); then
    install_from_conda "$conda" "${packages[@]}"
    hash -r
  fi
  for need in "${missing[@]}"; do
    is_met "$need" || die "$need is still missing or too old after installing it"
  done
  set_up_cuda

  llvm=$(llvm_prefix)
  # The package tests build the project again, elsewhere, from this cache. It
  # lives and dies with the build folder, which its precompiled headers name.
  export CCACHE_DIR=$build/ccache CCACHE_BASEDIR=$root
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
}
