"""The hook, in real TileLang with real compilers and no GPU."""

import os
import re
import shutil
import sys
import warnings
from pathlib import Path
from unittest import mock

import pytest
import releases
from hooked import (
    POSTPROC,
    build,
    forget_kernels_in_memory,
    is_fixed,
    modules,
    ordered_add,
)

from support import process, sample

pytestmark = [
    pytest.mark.tilelang,
    pytest.mark.parametrize("release", [releases.long("0.1.13"), releases.NEWEST]),
]


def test_races_are_judged_by_the_real_grid(release):
    _, hook, kernels = modules()
    with hook.enable("error"):
        kernels.generate(kernels.clears_then_adds(1))
        with pytest.raises(hook.AtomicError, match="block 1 may add to 'totals'"):
            build(kernels.clears_then_adds(4))


def test_fix_does_not_guess_what_a_racy_program_means(release):
    _, hook, kernels = modules()
    with hook.enable("fix"), pytest.raises(hook.AtomicError, match="lost-update"):
        build(kernels.counts_plainly())


@pytest.mark.parametrize(
    ("operation", "dtype", "order"),
    [
        ("add", "int16", None),
        releases.long("max", "int64", None),
        releases.long("add", "int32", "release"),
    ],
)
def test_fix_compiles_with_nvcc_and_nvrtc(release, operation, dtype, order):
    from tilelang.jit.adapter.nvrtc import NVRTCKernelAdapter
    from tilelang.jit.adapter.nvrtc.libgen import NVRTCLibraryGenerator

    _, hook, kernels = modules()
    program = kernels.scalar(operation, dtype, memory_order=order)
    # A kernel that TileLang gets right by now is left alone.
    is_faulty = (release, operation) != ("0.1.16", "max")
    with hook.enable("fix"):
        assert is_fixed(build(program)) == is_faulty
        # Only loading the compiled kernel needs a GPU.
        with (
            kernels.target(),
            mock.patch.object(NVRTCLibraryGenerator, "load_lib"),
            mock.patch("cuda.bindings.driver.cuLibraryGetKernel", return_value=(0, 0)),
        ):
            kernel = build(program, execution_backend="nvrtc")
    assert isinstance(kernel.adapter, NVRTCKernelAdapter)
    assert is_fixed(kernel) == is_faulty


def test_cache_keeps_checked_and_unchecked_kernels_apart(release):
    tilelang, hook, _ = modules()
    for forget in (lambda: None, forget_kernels_in_memory):
        assert not is_fixed(build(ordered_add()))
        forget()
        with hook.enable("error"), pytest.raises(hook.AtomicError):
            build(ordered_add())
        with hook.enable("fix"):
            assert is_fixed(build(ordered_add()))
        forget()
        assert not is_fixed(build(ordered_add()))
    assert tilelang.is_cache_enabled()


def test_checked_kernel_is_not_checked_again(release):
    _, hook, _ = modules()
    with hook.enable("fix"):
        build(ordered_add())
        forget_kernels_in_memory()
        with mock.patch("tl_atomic._command.analyse", side_effect=AssertionError):
            assert is_fixed(build(ordered_add()))


def test_jit_decorator_keeps_them_apart_too(release):
    tilelang, hook, kernels = modules()

    @tilelang.jit(target=kernels.target())
    def jitted():
        return ordered_add()

    plain = jitted()
    with hook.enable("fix"):
        assert is_fixed(jitted())
        with hook.enable("error"), pytest.raises(hook.AtomicError):
            jitted()
        assert is_fixed(jitted())
    assert jitted() is plain


def test_autotuner_keeps_them_apart_too(release):
    from tilelang.autotuner import AutoTuner

    _, hook, kernels = modules()
    tuner = AutoTuner(ordered_add, [{}]).set_compile_args(target=kernels.target())
    keys = [tuner.generate_cache_key({}, {})]
    for mode in ("error", "warn", "fix"):
        with hook.enable(mode):
            keys.append(tuner.generate_cache_key({}, {}))
    assert len(set(keys)) == 4
    assert tuner.generate_cache_key({}, {}) == keys[0]


def test_parallel_compilation_is_checked(release):
    tilelang, hook, kernels = modules()
    program = kernels.scalar("add", "uint32", memory_order="release")
    options = {} if release == "0.1.13" else {"executor": "process"}
    with hook.enable("fix"):
        [kernel] = tilelang.par_compile([program], target=kernels.target(), **options)
    assert is_fixed(kernel)


@pytest.mark.long
def test_parallel_compilation_warns_in_the_calling_process(release):
    tilelang, hook, kernels = modules()
    program = kernels.scalar("add", "uint32", memory_order="release")
    options = {} if release == "0.1.13" else {"executor": "process"}
    with hook.enable("warn"), pytest.warns(hook.AtomicWarning) as caught:
        tilelang.par_compile([program], target=kernels.target(), **options)
    assert [w.filename for w in caught if w.category is hook.AtomicWarning] == [
        kernels.__file__
    ]


@pytest.mark.parametrize("registered", ["before", "after"])
def test_chains_to_another_callback(release, registered):
    import tvm_ffi

    tilelang, hook, kernels = modules()
    steps = [
        lambda: tilelang.register_cuda_postproc(lambda code, _: code + "// theirs\n"),
        lambda: hook.enable("fix"),
    ]
    try:
        for step in steps if registered == "before" else steps[::-1]:
            step()
        source = kernels.generate(ordered_add())
        assert "tl_atomic::" in source
        assert source.count("// theirs") == 1
        hook.disable()
        source = kernels.generate(ordered_add())
        assert "tl_atomic::" not in source
        assert source.count("// theirs") == 1
    finally:
        tvm_ffi.remove_global_func(POSTPROC)


def test_disable_leaves_no_callback(release):
    import tvm_ffi

    _, hook, _ = modules()
    generator = tvm_ffi.get_global_func("target.build.tilelang_cuda")
    with hook.enable():
        assert tvm_ffi.get_global_func(POSTPROC)
    assert tvm_ffi.get_global_func("target.build.tilelang_cuda").same_as(generator)
    assert tvm_ffi.get_global_func(POSTPROC, allow_missing=True) is None


def test_uses_the_kernels_flags_and_never_passes_what_it_cannot_analyse(release):
    import tl_atomic

    _, hook, kernels = modules()
    program = kernels.scalar("add", "int32")
    with (
        hook.enable("error"),
        pytest.raises(tl_atomic.AnalysisError, match=r"(?s)fold_kernel.*absent\.h"),
    ):
        build(program, compile_flags=["-include absent.h"])


def test_checks_can_be_turned_off(release):
    _, hook, kernels = modules()
    with (
        hook.enable("warn", checks="-tl-atomic-memory-order"),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("error", hook.AtomicWarning)
        assert "AtomicAdd" in kernels.generate(ordered_add())


def test_command_scans_the_cache_with_no_flags_and_changes_nothing(release, tmp_path):
    source = build(ordered_add()).get_kernel_source()
    # The other tests' kernels would each cost an analysis.
    cache = tmp_path / ".tilelang/cache"
    for file in Path(os.environ["TILELANG_CACHE_DIR"]).rglob("device_kernel.cu"):
        if file.read_text() == source:
            shutil.copytree(file.parent, cache / file.parent.name)

    def contents():
        return {path: path.read_bytes() for path in cache.rglob("*") if path.is_file()}

    before = contents()
    report = process.tl_atomic("--arch=sm_90a", cache, status=1).stdout
    assert re.search(r"device_kernel\.cu:.*\[tl-atomic-memory-order\]", report), report
    process.tl_atomic("--arch=sm_90a", *sample.FIX, cache, status=None)
    assert contents() == before


def test_unknown_mode_is_refused(release):
    with pytest.raises(ValueError, match="'repair'"):
        modules()[1].enable("repair")


@pytest.mark.parametrize("version", ["0.1.17", "0.2.0rc1+cuda.git1234567"])
def test_unknown_release_gets_a_warning_and_the_hook(release, version):
    tilelang, hook, kernels = modules()
    with (
        mock.patch.object(tilelang, "__version__", version),
        pytest.warns(hook.AtomicWarning, match="does not know TileLang 0") as caught,
    ):
        hook.enable()
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.raises(hook.AtomicError):
        kernels.generate(ordered_add())


def test_release_that_cannot_work_is_refused_and_left_alone(release):
    import tl_atomic

    tilelang, hook, kernels = modules()
    tuner = sys.modules["tilelang.autotuner.tuner"].AutoTuner
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(tuner, "generate_cache_key")
        with pytest.raises(tl_atomic.AnalysisError, match=r"cannot work.*pip install"):
            hook.enable()
        patch.setattr(tilelang, "__version__", "0.1.6.post2")
        with pytest.raises(tl_atomic.AnalysisError, match=r"0\.1\.7 or later"):
            hook.enable()
    assert "AtomicAdd" in kernels.generate(ordered_add())
