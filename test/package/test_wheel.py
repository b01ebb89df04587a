"""The wheel: the one that TL_ATOMIC_WHEEL names, or else pip's from a git URL."""

import os
import re
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
import yaml
from main_job import gate_commits, lint_fix_compile

from support import manual, sample, toolchain
from support.process import run

NO_CUDA = dict.fromkeys(["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "PYTHONPATH"])


@pytest.fixture(scope="module")
def wheel(request, tmp_path_factory):
    if built := os.environ.get("TL_ATOMIC_WHEEL"):
        return Path(built)
    folder = tmp_path_factory.mktemp("wheel")
    url = f"git+{request.getfixturevalue('repository').as_uri()}"
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, url]
    run(*command, env=request.getfixturevalue("cached_build"))
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def venv(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", wheel)
    return folder


@pytest.fixture
def bare(venv, tmp_path):
    """An environment whose PATH has the venv, g++ and nothing else."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/g++").symlink_to(run("which", "g++").stdout.strip())
    return {**NO_CUDA, "PATH": f"{venv}/bin:{tmp_path}/bin"}


def test_is_small_and_needs_only_the_system(wheel):
    assert wheel.stat().st_size <= 40_000_000
    verdict = " ".join(run("auditwheel", "show", wheel).stdout.split())
    assert re.search(r'platform tag: "manylinux_2_\d+', verdict), verdict
    names = zipfile.ZipFile(wheel).namelist()
    assert any(re.search(r"dist-info/licenses/.*/LLVM.txt", name) for name in names)
    assert "tl_atomic/py.typed" in names


def test_does_the_main_job(venv, tmp_path):
    include = lint_fix_compile(venv, tmp_path / "work")
    script = (
        "import tl_atomic; tl_atomic.tilelang.enable; print(tl_atomic.include_dir())"
    )
    assert run(venv / "bin/python", "-c", script).stdout.strip() == str(include)


def test_reads_nothing_of_an_llvm_or_a_toolkit(venv, bare, tmp_path):
    sample.copy(tmp_path)
    command = ["tl-atomic", "--arch=sm_80", "--depfile=read.d", "histogram.cu"]
    run(*command, *sample.FIX, cwd=tmp_path, env=bare)
    read = (tmp_path / "read.d").read_text().split()[1:]
    others = [path for path in read if not Path(path).is_relative_to(tmp_path)]
    # Clang includes cuRAND in every file, if the host compiler's folders have it.
    others = [path for path in others if not Path(path).name.startswith("curand")]
    ours = [path for path in others if re.search("cuda|clang|llvm", path)]
    assert any(path.endswith("/cuda_runtime.h") for path in ours)
    assert all(Path(path).is_relative_to(venv.resolve()) for path in ours), ours


def test_headers_go_with_the_runtime_that_torch_pins(wheel, tmp_path):
    pinned = f"nvidia-cuda-runtime=={toolchain.version_of('nvidia-cuda-runtime')}"
    run(sys.executable, "-m", "pip", "install", "--target", tmp_path, pinned, wheel)
    command = [tmp_path / "tl_atomic/_native/bin/tl-atomic", "--doctor"]
    report = run(*command, f"--cuda-path={tmp_path}/nvidia/cu13").stdout
    assert re.search(r"ok +trial parse", report)


def test_stand_in_is_a_script(venv, tmp_path):
    stand_in = venv / "bin/tl-atomic-nvcc"
    assert (
        run(stand_in, "--version").stdout == run(toolchain.nvcc(), "--version").stdout
    )
    stopped = run(stand_in, "-c", sample.copy(tmp_path), cwd=tmp_path, status=1)
    assert sample.CHECKS[0] in stopped.stderr


def test_pre_commit_takes_it(wheel, tmp_path):
    config = yaml.safe_load(
        manual.blocks(toolchain.ROOT / "docs/install.md", "yaml")[0]
    )
    config["repos"][0]["hooks"][0]["additional_dependencies"] = [str(wheel)]
    gate_commits(config, tmp_path, {})


def test_hook_works_next_to_torch(venv, bare, tmp_path):
    [site] = venv.glob("lib/*/site-packages")
    newest = toolchain.tilelang_site(toolchain.TILELANG_RELEASES[-1])
    (site / "others.pth").write_text(f"{newest}\n{sysconfig.get_path('purelib')}\n")
    [example] = manual.blocks(toolchain.ROOT / "docs/tilelang.md", "python")
    (tmp_path / "histogram.py").write_text(example)
    env = {**bare, "TILELANG_CACHE_DIR": tmp_path / "cache"}
    failed = run("python", "histogram.py", cwd=tmp_path, env=env, status=1)
    assert f"[{sample.CHECKS[0]}]" in failed.stderr
