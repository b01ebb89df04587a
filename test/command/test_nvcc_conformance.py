"""The passes and their macros are held against nvcc's own preprocessing."""

import re
import shlex

import pytest
from samples import database, entry, report, targets, write

from support import toolchain
from support.process import run

# What code tests to learn about its compiler, target and flags.
TESTED = re.compile(
    r"__CUDACC(_[A-Z_]+)?__|__CUDA_(ARCH|API_VER)\w*|__NVCC\w*|CUDA_DOUBLE_MATH\w+"
    r"|CUDA_API_PER\w+|__GNUC(_MINOR|_PATCHLEVEL)?__|__GNUG__|__clang\w*|__CUDA__"
    r"|__cplusplus|__STRICT_ANSI__|__OPTIMIZE__|__FAST_MATH__|__AVX2?__|_OPENMP"
    r"|__EXCEPTIONS|__GXX_RTTI|__CHAR_UNSIGNED__|__x86_64__|__linux__|USER_\w+"
)
ALWAYS = {"__clang__", "__CUDA__", "__CUDA_ARCH__", "__CUDACC_RDC__", "__STRICT_ANSI__"}
# Its value is a message that makes any use an error.
POISONED = "__CUDACC_VER__"


def nvccs_passes(flags):
    """The macros of each preprocessing that nvcc would do."""
    write({"empty.cu": ""})
    plan = run(toolchain.nvcc(), "--dryrun", *shlex.split(flags), "-c", "empty.cu")
    for line in plan.stderr.splitlines():
        if " -E " in line:
            command = line.removeprefix("#$ ").split(" -o ")[0]
            output = run("sh", "-c", f"{command} -dM").stdout
            macros = dict(re.findall(r"^#define (\w+) (.*)", output, re.MULTILINE))
            yield {
                name: value
                for name, value in macros.items()
                if TESTED.fullmatch(name) and name != POISONED
            }


def target_of(macros):
    suffix = "f" if "__CUDA_ARCH_FAMILY_SPECIFIC__" in macros else ""
    suffix = "a" if "__CUDA_ARCH_SPECIFIC__" in macros else suffix
    return f"sm_{macros['__CUDA_ARCH__'][:-1]}{suffix}"


def assertions(macros, names):
    for name in sorted(names):
        value = macros.get(name)
        yield f"#if{'' if value is None else 'n'}def {name}\n#error {name}\n#endif"
        if value:
            yield f'static_assert(same(TEXT({name}), "{value}"), "{name}");'


@pytest.mark.parametrize(
    "flags",
    [
        "-arch=sm_80",
        "-arch=sm_75 -arch=sm_90a -std=c++20 -O3 -DUSER_A=1,USER_B=2 -UUSER_B",
        "-arch=sm_100f -rdc=true --extended-lambda --expt-relaxed-constexpr -G",
        "-arch=compute_90a -code=sm_90a -std=c++17 --default-stream per-thread",
        "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_120a,code=sm_120a "
        "-Xcompiler -fopenmp,-mavx2,-ffast-math,-DUSER_C=3 -ewp",
    ],
)
def test_passes_and_macros_are_nvccs(flags):
    passes = list(nvccs_passes(flags))
    names = ALWAYS.union(*passes)
    lines = [
        "#define QUOTE(...) #__VA_ARGS__",
        "#define TEXT(...) QUOTE(__VA_ARGS__)",
        "constexpr bool same(const char *a, const char *b) {",
        "  return *a == *b && (!*a || same(a + 1, b + 1));",
        "}",
    ]
    devices = {target_of(each): each for each in passes if "__CUDA_ARCH__" in each}
    (host,) = (each for each in passes if "__CUDA_ARCH__" not in each)
    for number, (name, macros) in enumerate(devices.items(), 1):
        lines += [f"#define {name} {number}", f"#if TL_ATOMIC_TARGET == {name}"]
        lines += [*assertions(macros, names), "#endif"]
    lines += ["#ifndef __CUDA_ARCH__", *assertions(host, names), "#endif"]
    write({"a.cu": "\n".join(lines)})

    database(entry("a.cu", flags))
    for arguments in (["-p", "build"], ["a.cu", "--", *shlex.split(flags)]):
        assert sorted(targets(*arguments)) == sorted(devices)
        result = report("--no-cache", *arguments, status=None)
        errors = result["errors"] + result["tolerated_errors"]
        assert [each["message"] for each in errors] == []
