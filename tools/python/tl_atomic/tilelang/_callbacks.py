"""Puts the check between TileLang's code generator and its compiler."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

from tl_atomic.tilelang import _program, _report, _target, _tuner
from tl_atomic.tilelang._check import Checker
from tl_atomic.tilelang._patch import replaced
from tl_atomic.tilelang._slot import Slot

_GENERATOR = "target.build.tilelang_cuda_without_compile"
_GENERATOR_AND_COMPILER = "target.build.tilelang_cuda"


class _Generation(threading.local):
    """What this thread's code generator is working on."""

    module: Any = None
    is_annotating = False
    is_in_other_callback = False

    @contextlib.contextmanager
    def having(self, name: str, value: object) -> Iterator[None]:
        before = getattr(self, name)
        setattr(self, name, value)
        try:
            yield
        finally:
            setattr(self, name, before)


_generation = _Generation()


def _annotate(target: Any) -> str:
    """Generates the source again with #line directives, if this release can."""
    import tvm_ffi
    from tilelang import PassConfigKey, tvm

    if _generation.module is None or not hasattr(
        PassConfigKey, "TL_EMIT_LINE_DIRECTIVES"
    ):
        return ""
    generate = tvm_ffi.get_global_func(_GENERATOR)
    context = tvm.transform.PassContext
    config = {**context.current().config, "tl.emit_line_directives": 2}
    with _generation.having("is_annotating", True), context(config=config):
        return str(generate(_generation.module, target).inspect_source())


def _check(checker: Checker, source: str, target: Any) -> str:
    options = [
        f"--arch={_target.architecture(target)}",
        *_target.launches(_generation.module),
    ]
    flags = [
        *_target.own_flags(),
        *_target.user_flags(_program.current().compile_flags),
    ]
    try:
        return checker.check(source, options, flags, lambda: _annotate(target))
    except _report.REFUSALS as error:
        _tuner.note(error)
        raise


def install(undo: contextlib.ExitStack, current: Callable[[], Checker]) -> None:
    import tvm_ffi
    from tilelang import JITKernel
    from tilelang.jit import JITImpl

    # A callback that chains to ours may still call it after it is disabled.
    is_enabled = threading.Event()
    is_enabled.set()
    undo.callback(is_enabled.clear)

    def postprocess(displaced: Any, source: str, target: Any) -> str:
        if _generation.is_annotating:
            return source
        if displaced:
            with _generation.having("is_in_other_callback", True):
                source = displaced(source, target)
        # If that callback chains to ours, only the outer call sees the final text.
        if _generation.is_in_other_callback or not is_enabled.is_set():
            return source
        return _check(current(), str(source), target)

    def generate(displaced: Any, module: Any, target: Any) -> Any:
        if is_enabled.is_set():
            postprocessor.take()
        with _generation.having("module", module):
            return displaced(module, target)

    def construct(kernel: Any, func: Any = None, *args: Any, **options: Any) -> None:
        try:
            with _program.compiling(func, options.get("compile_flags")):
                plain_construct(kernel, func, *args, **options)
        except _report.REFUSALS as error:
            # The frames of TileLang's compiler would bury the message.
            raise type(error)(*error.args) from None

    def compile_jitted(jitted: Any, /, *args: Any, **options: Any) -> Any:
        with _program.compiling(jitted.func):
            return plain_compile_jitted(jitted, *args, **options)

    postprocessor = Slot("tilelang_callback_cuda_postproc", postprocess)
    for slot in (
        postprocessor,
        Slot(_GENERATOR, generate),
        Slot(_GENERATOR_AND_COMPILER, generate),
    ):
        slot.take()
        undo.callback(slot.give_back)
    plain_construct, plain_compile_jitted = JITKernel.__init__, JITImpl.compile
    undo.enter_context(replaced(JITKernel, "__init__", construct))
    undo.enter_context(replaced(JITImpl, "compile", compile_jitted))
    # These keep their class on the way through TileLang's C++ code.
    for error_class in _report.REFUSALS:
        tvm_ffi.register_error(error_class)
