"""A PyTorch extension, built by cpp_extension against the real headers."""

import sys

from planted import ENVIRONMENT, copy, find_and_fix

from support.process import run


def test_find_fix_and_build(tmp_path):
    project = copy("torch", tmp_path / "extension")
    build = [sys.executable, "setup.py", "build_ext"]
    environment = {**ENVIRONMENT, "TORCH_CUDA_ARCH_LIST": "8.0+PTX"}
    failed = run(*build, cwd=project, env=environment, status=1)
    assert "atomicMax" in failed.stdout + failed.stderr

    findings = find_and_fix(project)
    assert all(each["targets"] == ["sm_80"] for each in findings)
    run(*build, cwd=project, env=environment)
    assert list(project.glob("build/lib*/scatter*.so"))
