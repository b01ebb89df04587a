# shellcheck shell=bash disable=SC2154
# Runs every linter, and fails at the end if any of them did.

# Lists the project's files that match the git pathspecs $@.
list_files() {
  git ls-files --cached --others --exclude-standard -- "$@" ':!*/Inputs/*'
}

# Every other .cu file under test/ is a lit test, and faulty on purpose.
cuda_programs=('test/gpu/*.cu' 'test/benchmarks/*.cu')

check_format() {
  list_files '*.cpp' '*.h' '*.cuh' 'tools/*.cu' "${cuda_programs[@]}" |
    xargs -d '\n' "$llvm/bin/clang-format" --dry-run --Werror
}

tidy() { xargs -r -d '\n' -P "$(nproc)" -I {} "$llvm/bin/clang-tidy" --quiet {} "$@"; }

# A unit of the build may be a generated file that includes a folder's sources.
check_cpp() {
  sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" |
    grep -v cmake_pch |
    tidy -p "$build" --config-file=.clang-tidy --checks=-bugprone-suspicious-include
}

check_cuda() {
  local cuda
  cuda=$(PYTHONPATH="test" python -c \
    'from support import toolchain; print(toolchain.cuda_root())')
  # The other headers are checked through these.
  list_files ':(glob)checks/runtime/include/tl_atomic/*.cuh' "${cuda_programs[@]}" |
    tidy -- -x cuda -std=c++17 --cuda-gpu-arch=sm_90 \
      --cuda-path="$cuda" -Wno-unknown-cuda-version -Wno-pragma-once-outside-header \
      -isystem "$cuda/include/cccl" -I checks/runtime/include -I test
}

lint() {
  local linter failed=()
  cd "$root" || return
  for linter in check_format "ruff check" "ruff format --check" mypy \
    check_cpp check_cuda; do
    say "$linter"
    $linter || failed+=("'$linter'")
  done
  ((${#failed[@]} == 0)) || { say "Failed: ${failed[*]}" && return 1; }
}
