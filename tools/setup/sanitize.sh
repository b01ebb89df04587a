# shellcheck shell=bash disable=SC2154
# Builds the checks again with ASan, UBSan and assertions, and tests them.

sanitize() {
  build_project sanitized-tl-atomic sanitized-tl-atomic-lattice-laws
  local build=$build/sanitize status=0 report

  # Reports go to files, since a test may expect a worker to fail. LLVM's own
  # libraries are not instrumented: they would trip over the marks that their
  # inline functions leave here, and they leak on purpose.
  rm -rf "$build/reports" && mkdir "$build/reports"
  local common=log_path=$build/reports/sanitizer
  export TL_ATOMIC_BUILD=$build UBSAN_OPTIONS=$common:print_stacktrace=1
  export ASAN_OPTIONS=$common:allow_user_poisoning=0:detect_container_overflow=0
  ASAN_OPTIONS+=:detect_leaks=0:handle_abort=1:malloc_context_size=4

  cd "$root" || return
  lit -sv --param quick=1 --param no_nvcc=1 \
    test/domains test/checks/{analysis,fixes,rules,speed,sync} || status=1
  pytest -q -n auto test/checks/test_{broken_code,invariance}.py || status=1
  for report in "$build"/reports/sanitizer.*; do
    [[ ! -e $report ]] || { cat "$report" && status=1; }
  done
  return $status
}
