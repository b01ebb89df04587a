# shellcheck shell=bash disable=SC2154
# Installs the tests' pinned Python packages into the download folder.

# Runs `pip install $3...` unless the stamp file $1 already holds the text $2.
pip_install_once() {
  [[ -e $1 && $(<"$1") == "$2" ]] && return
  say "Installing ${*:3} from PyPI"
  python -m pip install --quiet --disable-pip-version-check "${@:3}"
  printf '%s' "$2" >"$1"
}

install_requirements() {
  pip_install_once "$downloads/venv/$1" "$(<"$root/test/$1")" -r "$root/test/$1"
}

# The test runners and the linters.
set_up_python_tools() {
  "$downloads/venv/bin/python" -c 'import pip' 2>/dev/null ||
    python3 -m venv --clear "$downloads/venv"
  PATH=$downloads/venv/bin:$PATH
  install_requirements requirements.txt
}

# PyTorch, each TileLang release and each CUDA release's headers: about 8 GB.
set_up_python_libraries() {
  local line site
  install_requirements requirements-libraries.txt
  while read -ra line; do
    site=$downloads/tilelang/${line[0]}
    pip_install_once "$site/stamp" "${line[*]} $(python --version)" \
      "tilelang==${line[0]}" "${line[@]:1}" --no-deps --upgrade --target "$site"
  done < <(grep '^[0-9]' "$root/test/tilelang-releases.txt")
  while read -ra line; do
    site=$downloads/cuda-wheels/${line[0]}
    pip_install_once "$site/stamp" "${line[*]}" \
      "${line[@]:1}" --no-deps --upgrade --target "$site"
  done < <(grep '^[0-9]' "$root/test/cuda-releases.txt")
}
