"""Programs that compile to wrong kernels are found, with advice that works."""

import linecache
import re

import pytest
import releases
from hooked import modules

pytestmark = [
    pytest.mark.tilelang,
    pytest.mark.parametrize("release", [releases.NEWEST]),
]


@pytest.mark.parametrize(
    ("program", "check", "buffer", "advice"),
    [
        ("first_block_clears", "barrier", "out", "Clear the output before the launch"),
        ("blocks_add_plainly", "lost-update", "out", "T.atomic_add"),
        ("reads_a_shared_count_early", "barrier", "counts", "T.sync_threads()"),
        ("reads_a_shared_histogram_early", "barrier", "counts", "T.sync_threads()"),
        ("replicas_add_a_row_sum", "repeated-update", "out", "T.alloc_shared"),
        ("pairs_start_anywhere", "misaligned", "out", "out[2 * t]"),
    ],
)
def test_mistake_is_found_and_the_advice_mends_it(
    release, program, check, buffer, advice
):
    import mistakes

    _, hook, kernels = modules()
    define = getattr(mistakes, program)
    with hook.enable("error"):
        kernels.generate(define(mended=True))
        with pytest.raises(hook.AtomicError) as caught:
            kernels.generate(define(mended=False))
    fault, remedy, *_ = str(caught.value).split("\n")
    file, line = re.match(r"(.*?\.py):(\d+): ", fault).groups()
    assert f"{buffer}[" in linecache.getline(file, int(line))
    assert f"buffer '{buffer}' (" in fault, fault
    assert fault.endswith(f"[tl-atomic-{check}]"), fault
    assert advice in remedy


@pytest.mark.parametrize("operation", ["max", "min"])
def test_max_and_min_of_bool_are_no_mistake(release, operation):
    _, hook, kernels = modules()
    with hook.enable("error"):
        source = kernels.generate(kernels.scalar(operation, "bool"))
    assert f"Atomic{operation.title()}(" in source
