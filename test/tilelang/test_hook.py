"""The hook, in real TileLang with real compilers and no GPU."""

import linecache
import os
import re
import subprocess
import sys
import traceback
import warnings
from pathlib import Path
from unittest import mock

import pytest

from support import process, sample

pytestmark = [
    pytest.mark.tilelang,
    pytest.mark.parametrize("release", ["0.1.13", "0.1.16"], scope="module"),
]

POSTPROC = "tilelang_callback_cuda_postproc"


def modules():
    import tilelang

    import tl_atomic
    from support import kernels

    return tilelang, tl_atomic.tilelang, kernels


def build(program, **options):
    tilelang, _, kernels = modules()
    return tilelang.compile(program, target=kernels.target(), **options)


def ordered_add():
    """Compiles as it is, but drops the order."""
    return modules()[2].scalar("add", "int32", memory_order="release")


def is_fixed(kernel):
    return "tl_atomic::" in kernel.get_kernel_source()


def test_error_names_kernel_buffer_type_and_remedy(release):
    _, hook, kernels = modules()
    with hook.enable("error"), pytest.raises(hook.AtomicError) as caught:
        build(kernels.scalar("add", "int16"))
    fault, remedy = str(caught.value).split("\n")
    assert "kernel 'fold_kernel', buffer 'totals' (int16): " in fault, fault
    assert fault.endswith("[tl-atomic-unsupported-dtype]"), fault
    assert 'enable(mode="fix")' in remedy
    assert "".join(traceback.format_exception(caught.value)).count("  File ") < 10
    if release != "0.1.13":
        file, line = re.match(r"(.*\.py):(\d+): ", fault).groups()
        assert "update(totals[column]" in linecache.getline(file, int(line))


def test_races_are_judged_by_the_real_grid(release):
    _, hook, kernels = modules()
    with hook.enable("error"):
        build(kernels.clears_then_adds(1))
        with pytest.raises(hook.AtomicError, match="block 1 may add to 'totals'"):
            build(kernels.clears_then_adds(4))


def test_fix_does_not_guess_what_a_racy_program_means(release):
    _, hook, kernels = modules()
    with hook.enable("fix"), pytest.raises(hook.AtomicError, match="lost-update"):
        build(kernels.counts_plainly())


def test_warn_compiles_the_kernel_and_warns_on_a_cache_hit_too(release):
    _, hook, _ = modules()
    with hook.enable("warn"):
        for _ in range(2):
            with pytest.warns(hook.AtomicWarning, match="tl-atomic-memory-order"):
                assert not is_fixed(build(ordered_add()))
    with hook.enable("error"), pytest.raises(hook.AtomicError):
        build(ordered_add())


@pytest.mark.parametrize(
    ("operation", "dtype", "order"),
    [("add", "int16", None), ("max", "int64", None), ("add", "int32", "release")],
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


def forget_kernels_in_memory():
    for cache in sys.modules["tilelang.cache"]._dispatch_map.values():
        cache._memory_cache.clear()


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


def test_kernel_without_atomics_is_neither_analysed_nor_recompiled(release):
    _, hook, kernels = modules()
    kernel = build(kernels.copy())
    with (
        hook.enable("error"),
        mock.patch.object(subprocess, "run", side_effect=AssertionError),
    ):
        assert build(kernels.copy()) is kernel
        assert "fold_kernel" in kernels.generate(kernels.copy())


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
    with hook.enable():
        assert tvm_ffi.get_global_func(POSTPROC)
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


def test_command_scans_the_cache_with_no_flags_and_changes_nothing(release):
    build(ordered_add())
    cache = Path(os.environ["TILELANG_CACHE_DIR"])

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
