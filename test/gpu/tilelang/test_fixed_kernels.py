"""TileLang kernels that the hook fixed give the right numbers on a GPU."""

import pytest

pytestmark = [pytest.mark.tilelang, pytest.mark.usefixtures("gpu_arch")]

NARROW_ADDS = [
    ("scalar", "add", "int16"),
    ("scalar", "add", "uint16"),
    ("returning_add", "int16"),
    ("returning_add", "uint16"),
]
CASES = [
    ("0.1.7.post3", "tvm_ffi", ("scalar", "add", "int64")),
    ("0.1.8", "tvm_ffi", ("fragment_add", "float16", "float32")),
    ("0.1.8", "tvm_ffi", ("pair_add", "float16", "float32")),
    *(
        (release, backend, case)
        for release, cases in {
            "0.1.13": [
                *NARROW_ADDS,
                ("scalar", "max", "int64"),
                ("pair_add", "float32", "float16"),
            ],
            "0.1.16": NARROW_ADDS,
        }.items()
        for backend in ("tvm_ffi", "nvrtc")
        for case in cases
    ),
]


def random_values(shape, dtype):
    import numpy

    random = numpy.random.default_rng(0)
    if dtype.startswith("float"):
        # Only rounding to nearest makes whole numbers, with exact sums, of these.
        return (random.integers(1, 9, shape) * (1 - 2**-14)).astype(dtype)
    limits = numpy.iinfo(dtype)
    return random.integers(limits.min, limits.max, shape, dtype)


def verify(launch, case, values_shape, totals_shape):
    """Checks `launch(values, totals)`, which takes CUDA tensors, against NumPy."""
    import numpy
    import torch

    values = random_values(values_shape, case[-1])
    rows = values.reshape(-1, *totals_shape)
    dtype = case[1] if case[0] in ("fragment_add", "pair_add") else case[-1]
    totals = numpy.zeros(totals_shape, dtype)
    if "max" in case:
        # An unsigned comparison would pick a negative value in the mixed columns.
        rows[:, ::2] |= numpy.iinfo(dtype).min
        totals[:] = numpy.iinfo(dtype).min
        expected = rows.max(axis=0)
    else:
        expected = rows.astype(dtype).sum(axis=0, dtype=dtype)

    tensors = [torch.from_numpy(array).cuda() for array in (values, totals)]
    launch(*tensors)
    seen, totals = (tensor.cpu().numpy() for tensor in tensors)
    numpy.testing.assert_array_equal(totals, expected)
    if case[0] == "returning_add":
        # Each add starts from zero or from the result of exactly one other.
        numpy.testing.assert_array_equal(
            numpy.sort([*seen, totals], axis=0),
            numpy.sort([*(seen + rows), numpy.zeros_like(totals)], axis=0),
        )


@pytest.mark.parametrize(("release", "backend", "case"), CASES, ids=str)
def test_fixed_kernel_matches_numpy(release, backend, case):
    import tilelang

    import tl_atomic
    from support import kernels

    program = getattr(kernels, case[0])(*case[1:])
    with tl_atomic.tilelang.enable("fix"):
        kernel = tilelang.compile(program, execution_backend=backend)
    assert "tl_atomic::" in kernel.get_kernel_source()
    shapes = [[int(n) for n in program.buffer_map[p].shape] for p in program.params]
    verify(kernel, case, *shapes)
