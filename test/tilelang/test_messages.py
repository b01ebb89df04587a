"""What the hook tells the user, and where it points."""

import linecache
import logging
import re
import traceback
import warnings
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

pytestmark = [
    pytest.mark.tilelang,
    pytest.mark.parametrize("release", [releases.NEWEST]),
]

UPDATE = "update(totals[column]"


def statement(message):
    """The Python line that the message starts by naming."""
    file, line = re.match(r"(.*?\.py):(\d+): ", message).groups()
    return linecache.getline(file, int(line))


def warnings_of(action):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", modules()[1].AtomicWarning)
        action()
    return caught


def test_error_names_line_kernel_buffer_type_and_remedies(release):
    _, hook, kernels = modules()
    with hook.enable("error"), pytest.raises(hook.AtomicError) as caught:
        build(kernels.scalar("add", "int16"))
    fault, advice, remedy = str(caught.value).split("\n")
    assert UPDATE in statement(fault)
    assert "kernel 'fold_kernel', buffer 'totals' (int16): " in fault, fault
    assert fault.endswith("[tl-atomic-unsupported-dtype]"), fault
    assert "tl_atomic::" not in str(caught.value)
    assert "Accumulate in int32" in advice
    assert 'enable(mode="fix")' in remedy
    assert "".join(traceback.format_exception(caught.value)).count("  File ") < 10


def test_warning_points_at_the_statement_on_a_cache_hit_too(release):
    _, hook, _ = modules()
    built = []
    with hook.enable("warn"):
        # It is compiled, then found in memory, then found on disk.
        for forget in (lambda: None, forget_kernels_in_memory, lambda: None):
            [warning] = warnings_of(lambda: built.append(build(ordered_add())))
            assert UPDATE in linecache.getline(warning.filename, warning.lineno)
            assert "[tl-atomic-memory-order]" in str(warning.message)
            forget()
    assert built[0] is built[1]
    assert built[2].artifact is None
    assert not is_fixed(built[0])


@pytest.mark.parametrize("chains", [False, True])
def test_warning_points_at_the_statement_behind_another_callback(release, chains):
    import tvm_ffi

    tilelang, hook, kernels = modules()
    hook.enable("warn")
    ours = tvm_ffi.get_global_func(POSTPROC)

    @tilelang.register_cuda_postproc
    def rewrite(code, target):
        code = ours(code, target) if chains else code
        return "// a banner\n" + code.replace("  AtomicAdd(", "// next\nAtomicAdd(0 + ")

    try:
        [warning] = warnings_of(lambda: kernels.generate(ordered_add()))
    finally:
        hook.disable()
        tvm_ffi.remove_global_func(POSTPROC)
    assert UPDATE in linecache.getline(warning.filename, warning.lineno)


def test_race_names_both_statements(release):
    _, hook, kernels = modules()
    with hook.enable("error"), pytest.raises(hook.AtomicError) as caught:
        kernels.generate(kernels.clears_then_adds(4))
    fault, _, other_end = str(caught.value).split("\n")
    assert "T.atomic_add(" in statement(fault)
    assert "totals[column] = 0" in statement(other_end.strip())


def test_parse_error_names_its_place(release):
    import mistakes

    import tl_atomic

    _, hook, kernels = modules()
    with hook.enable("error"), pytest.raises(tl_atomic.AnalysisError) as caught:
        kernels.generate(mistakes.calls_an_undeclared_function())
    cause, generated = str(caught.value).split("\n")
    assert "T.call_extern(" in statement(cause)
    assert "kernel 'total_kernel': not checked: " in cause
    assert "'smooth'" in cause
    assert re.match(r"  Line \d+ of the generated source: AtomicAdd.*smooth", generated)


def test_fix_says_once_what_it_changed(release):
    _, hook, kernels = modules()
    with (
        hook.enable("fix"),
        mock.patch.object(logging, "lastResort", logging.Handler()) as stderr,
        mock.patch.object(stderr, "emit") as emit,
        mock.patch.object(logging.root, "handlers", []),
    ):
        for _ in range(2):
            assert not warnings_of(
                lambda: kernels.generate(kernels.scalar("add", "uint16"))
            )
        kernels.generate(kernels.scalar("add", "int32"))
    [said] = [call.args[0].getMessage() for call in emit.call_args_list]
    assert UPDATE in statement(said)
    assert said.endswith(
        "buffer 'totals' (uint16): fixed: AtomicAdd became tl_atomic::store_add "
        "[tl-atomic-unsupported-dtype]"
    ), said


def tune(folder, *dtypes):
    tilelang, _, kernels = modules()

    @tilelang.autotune(configs=[{"dtype": dtype} for dtype in dtypes])
    @tilelang.jit(target=kernels.target())
    def add(dtype="int32"):
        from support import kernels

        return kernels.scalar("add", dtype)

    # The autotuner writes its log into the working directory.
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return add()


def test_autotuner_that_has_no_configuration_left_raises_the_findings(
    release, tmp_path
):
    _, hook, _ = modules()
    with hook.enable("error"), pytest.raises(hook.AtomicError) as caught:
        tune(tmp_path, "int16", "uint16")
    assert UPDATE in statement(str(caught.value))
    assert sorted(re.findall(r"'totals' \((\w+)\)", str(caught.value))) == [
        "int16",
        "uint16",
    ]


def test_autotuner_warns_of_the_configurations_that_it_left_out(release, tmp_path):
    from tilelang.autotuner import AutoTuner

    _, hook, _ = modules()
    # Only timing the kernel needs a GPU.
    with (
        hook.enable("error"),
        mock.patch.object(AutoTuner, "_benchmark_target", return_value=(1.0, None)),
    ):
        [warning] = warnings_of(lambda: tune(tmp_path, "int16", "int32"))
    assert warning.filename == __file__
    assert re.search(r"left out 1 .*\n.*'totals' \(int16\)", str(warning.message))
