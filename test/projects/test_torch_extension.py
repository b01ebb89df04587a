"""PyTorch extensions, built by cpp_extension against the real headers."""

import sys

from planted import ENVIRONMENT, copy, find_and_fix

from support import toolchain
from support.process import run, tl_atomic

TORCH = {**ENVIRONMENT, "TORCH_CUDA_ARCH_LIST": "8.0+PTX"}
BUILD = [sys.executable, "setup.py", "build_ext"]
KERNEL = "__global__ void k(int *p, int v) { atomicMin((%s *)p, v); }"
SIGN = "[tl-atomic-minmax-sign]"


def test_find_fix_and_build(tmp_path):
    project = copy("torch", tmp_path / "extension")
    environment = {**TORCH, "PYTORCH_NVCC": "tl-atomic-nvcc"}
    failed = run(*BUILD, cwd=project, env=environment, status=1)
    assert "[tl-atomic-" in failed.stdout + failed.stderr

    findings = find_and_fix(project)
    assert all(each["targets"] == ["sm_80"] for each in findings)
    run(*BUILD, cwd=project, env=environment)
    assert list(project.glob("build/lib*/scatter*.so"))


def test_several_extensions_without_ninja(tmp_path):
    (tmp_path / "right.cu").write_text(KERNEL % "int")
    (tmp_path / "wrong.cu").write_text(KERNEL % "unsigned")
    (tmp_path / "setup.py").write_text(
        "from setuptools import setup\n"
        "from torch.utils.cpp_extension import BuildExtension, CUDAExtension\n"
        "setup(name='two', py_modules=[],\n"
        "  ext_modules=[CUDAExtension(n, [n + '.cu']) for n in ('right', 'wrong')],\n"
        "  cmdclass={'build_ext': BuildExtension.with_options(use_ninja=False)})\n"
    )
    home = tl_atomic("--print-cuda-home").stdout.strip()
    failed = run(*BUILD, cwd=tmp_path, env={**TORCH, "CUDA_HOME": home}, status=1)
    assert failed.stderr.count(SIGN) == 1
    assert [path.name[:5] for path in tmp_path.glob("build/lib*/*.so")] == ["right"]


def test_load_inline(tmp_path):
    script = (
        "from torch.utils.cpp_extension import load_inline\n"
        f"load_inline('k', '', {KERNEL % 'unsigned'!r}, no_implicit_headers=True)"
    )
    env = {
        **TORCH,
        "PYTORCH_NVCC": toolchain.STAND_IN,
        "TORCH_EXTENSIONS_DIR": tmp_path,
    }
    assert SIGN in run(sys.executable, "-c", script, env=env, status=1).stderr
