# A job for .gitlab-ci.yml.
# Set the CI/CD variables TL_ATOMIC_URL, and TL_ATOMIC_REV to a commit.
tl-atomic:
  image: nvidia/cuda:13.0.0-devel-ubuntu24.04
  variables:
    TL_ATOMIC_DOWNLOADS: .tl-atomic/downloads
  cache:
    key: tl-atomic-$TL_ATOMIC_REV
    paths: [.tl-atomic]
    when: always
  before_script:
    - apt-get update && apt-get install -y cmake git make python3-pip
    - test -d .tl-atomic || git clone "$TL_ATOMIC_URL" .tl-atomic
    - git -C .tl-atomic checkout "$TL_ATOMIC_REV"
    - .tl-atomic/tools/dev build
  script:
    - cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - .tl-atomic/build/bin/tl-atomic -p build --format=gitlab > code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
