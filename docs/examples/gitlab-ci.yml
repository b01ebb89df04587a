# A job for .gitlab-ci.yml.
# Set the CI/CD variable TL_ATOMIC_WHEEL to the URL of a wheel.
tl-atomic:
  image: nvidia/cuda:13.0.0-devel-ubuntu24.04
  before_script:
    - apt-get update && apt-get install -y cmake git make python3-venv
    - python3 -m venv .tl-atomic
    - .tl-atomic/bin/pip install "$TL_ATOMIC_WHEEL"
  script:
    - cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - .tl-atomic/bin/tl-atomic -p build --format=gitlab > code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
