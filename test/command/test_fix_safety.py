"""An edit is judged over everything that reads its bytes."""

from pathlib import Path

import pytest
from samples import FAULTY, database, entry, lint, report, write

from support import toolchain
from support.process import nvcc, run, tl_atomic

RUNTIME = f"-I{toolchain.RUNTIME_INCLUDE}"
BUMP = (
    "template <class T, class V> __device__ void bump(T *p, V v) { atomicAdd(p, v); }\n"
)
OWN = "__device__ char atomicAdd(char *p, char v) { return *p = 77; }\n"
LOOP = """
__global__ void scale(float *p, float k) {
  float old = *p, seen;
  do {
    seen = old;
    old = __int_as_float(
        atomicCAS((int *)p, __float_as_int(seen), __float_as_int(seen * k)));
  } while (NE(old, seen));
}
"""


def user(element, value="1", before=""):
    kernel = f"__global__ void k({element} *p) {{ bump(p, {value}); }}\n"
    return f'{before}#include "b.cuh"\n{kernel}'


def ptx(file, *flags):
    """The kernels' code, without the declarations before them."""
    text = nvcc("-arch=sm_80", "-ptx", "-o", "-", *flags, file).stdout
    return text[text.index(".visible .entry") :]


def only_finding(*arguments):
    (finding,) = report(*arguments)["findings"]
    safety = finding["fix"] and finding["fix"]["safety"]
    return safety, " ".join(each["message"] for each in finding["notes"])


@pytest.mark.parametrize("value", ["1", "(float)p[1]"])
def test_instantiation_in_another_unit_keeps_its_code(value):
    write({"b.cuh": BUMP, "a.cu": user("short"), "c.cu": user("int", value)})
    database(entry("a.cu"), entry("c.cu"))
    before = ptx("c.cu")
    tl_atomic("-p", "build", "--fix", "a.cu")
    assert "tl_atomic::compat::atomicAdd(p, v)" in Path("b.cuh").read_text()
    assert ptx("c.cu") == before
    assert "atom" in ptx("a.cu")


def test_own_overload_in_another_unit_withholds_the_fix():
    write({"b.cuh": BUMP, "a.cu": user("short"), "c.cu": user("char", "'a'", OWN)})
    database(entry("a.cu"), entry("c.cu"))
    safety, notes = only_finding("-p", "build")
    assert safety is None
    assert "reaches your own atomicAdd" in notes
    tl_atomic("-p", "build", "--fix", "--unsafe-fixes", "a.cu", status=1)
    assert Path("b.cuh").read_text() == BUMP


def test_own_overload_in_another_configuration_withholds_the_fix():
    kernel = "__global__ void k(CELL *p) { atomicAdd(p, 1); }\n"
    write({"a.cu": f"#ifdef OWN\n{OWN}#endif\n{kernel}"})
    database(entry("a.cu", "-DCELL=short"), entry("a.cu", "-DCELL=char -DOWN"))
    assert only_finding("-p", "build")[0] is None


@pytest.mark.parametrize(
    ("others", "expected"),
    [("", "safe"), ("__global__ void k(int *p) { *p = NE(p[1], p[2]); }", None)],
)
def test_macro_is_edited_only_if_all_its_uses_need_it(others, expected):
    write({"a.cu": "#define NE(a, b) ((a) != (b))\n" + LOOP + others})
    assert only_finding("--arch=80", "a.cu")[0] == expected


def test_check_after_fixing_catches_what_no_rule_saw():
    macro = "#define NE(a, b) ((a) != (b))\n"
    other = "__global__ void other(int *p) { *p = NE(p[1], p[2]); }\n"
    include = '#include "ne.cuh"\n'
    write({"ne.cuh": macro, "a.cu": include + LOOP, "c.cu": include + other})
    assert only_finding("--arch=80", ".")[0] == "unsafe"
    result = lint("--fix", "--unsafe-fixes", ".", status=1)
    assert "would change code in 'other' that has no finding" in result.stderr
    assert Path("ne.cuh").read_text() == macro


def test_lines_that_move_change_no_meaning():
    checked = "__global__ void k(int *p) { *p = __LINE__; assert(atomicAdd(p, 1)); }\n"
    write({"a.cu": "#include <cassert>\n" + FAULTY + checked})
    lint("--fix", "a.cu")


@pytest.mark.parametrize(
    "header",
    [
        "#ifdef __CUDACC__\n__device__\n#endif\ninline void bump(short *p, int v) {\n"
        "#ifdef __CUDA_ARCH__\n  atomicAdd(p, v);\n#endif\n}\n",
        "#ifndef __CUDACC__\nvoid bump(short *, int);\n#else\n" + BUMP + "#endif\n",
        "#define bump(p, v) atomicAdd(p, v)\n",
    ],
)
def test_host_units_compile_without_the_runtime_on_their_path(header):
    write({"b.h": header, "m.cpp": '#include "b.h"\n'})
    write({"a.cu": user("short").replace("b.cuh", "b.h")})
    database(entry("a.cu"), entry("m.cpp", "", "g++"))
    tl_atomic("-p", "build", "--fix")
    run("g++", "-fsyntax-only", "m.cpp")
    assert "atom" in ptx("a.cu")


def test_call_that_a_host_unit_reads_is_not_fixed():
    write({"b.cuh": BUMP, "a.cu": user("short"), "m.cpp": '#include "b.cuh"\n'})
    database(entry("a.cu"), entry("m.cpp", f"-D__device__= {RUNTIME}", "g++"))
    assert "m.cpp" in tl_atomic("-p", "build", "--fix", status=1).stderr
    assert Path("b.cuh").read_text() == BUMP
    write({"b.cuh": "#ifndef __CUDACC__\n#define __device__\n#endif\n" + BUMP})
    safety, notes = only_finding("--arch=80", "a.cu", "--")
    assert safety == "unsafe"
    assert "host compilers may read this call" in notes


@pytest.mark.parametrize(
    "before", ["", "#include <cstdint>\n", "#define A\n", "#pragma once\n"]
)
def test_include_stays_clear_of_a_pragma(before):
    pragma = "#pragma nv_exec_check_disable\ntemplate <class F> void call(F f);\n"
    write({"a.cu": before + pragma + FAULTY})
    lint("--fix", "a.cu")
    assert pragma in Path("a.cu").read_text()


def test_comments_in_removed_text_are_kept():
    source = """#include <cuda/atomic>
__global__ void a(float *p, float v) {
  atomicMax((int * /*one*/)p, __float_as_int(/*two*/ v /*two*/));
}
__global__ void b(float2 *p, float2 v) {
  cuda::atomic_ref<float2>(*p) // three
      .fetch_add(v);
}
"""
    write({"a.cu": source})
    lint("--fix", "--unsafe-fixes", "a.cu")
    fixed = Path("a.cu").read_text()
    assert [fixed.count(each) for each in ("/*one*/", "/*two*/", "// three")] == [
        1,
        2,
        1,
    ]
    assert ptx("a.cu")


def test_deduced_result_keeps_its_type():
    kernel = """__global__ void k(int *p, unsigned v) {
      auto old = atomicMax((unsigned *)p, v);
      static_assert(decltype(old)(-1) > 0);
      p[1] = old / 2;
    }"""
    write({"a.cu": kernel})
    lint("--fix", "--unsafe-fixes", "a.cu")
    assert "max.s32" in ptx("a.cu")


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("add(p); __threadfence();", "fetch_add"),
        ("for (int i = 0; i < 9; ++i) { __threadfence(); add(p); }", "fetch_add"),
        ('add(p); asm volatile("fence.acq_rel.gpu;");', "fetch_add"),
        ("__threadfence(); add(p);", "store_add"),
    ],
)
def test_update_that_a_fence_follows_still_reads(body, name):
    write({"b.cuh": "inline __device__ void add(long *p) { atomicAdd(p, 1); }\n"})
    write({"a.cu": '#include "b.cuh"\n'})
    write({"c.cu": f'#include "b.cuh"\n__global__ void k(long *p) {{ {body} }}\n'})
    lint("--fix", ".")
    assert f"tl_atomic::{name}(p, 1)" in Path("b.cuh").read_text()
    assert ("red." in ptx("c.cu")) == (name == "store_add")


def test_fix_for_another_fault_keeps_truncation():
    source = """#include <cuda/atomic>
template <class T> __global__ void k(T *p, float *x) { atomicAdd(p, *x); }
template __global__ void k(int *, float *);
template __global__ void k(short *, float *);
"""
    write({"a.cu": source})
    lint("--fix", "--unsafe-fixes", "a.cu", status=1)
    code = ptx("a.cu")
    assert "cvt.rzi" in code
    assert "cvt.rni" not in code


def test_no_runtime_uses_equivalent_builtins():
    source = """#include <cstdint>
__global__ void k(int64_t *n, size_t *bytes, int64_t *top, int *low, short *s) {
  n[1] = atomicAdd(n, -1) < 0;
  atomicOr(bytes, 4);
  atomicMax(top, n[2]);
  atomicMin((unsigned *)low, (unsigned)low[1]);
}
"""
    write({"a.cu": source})
    assert "tl_atomic" not in lint("--no-runtime", "a.cu", status=1).stdout
    lint("--no-runtime", "--fix", "--unsafe-fixes", "a.cu")
    code = run(toolchain.nvcc(), "-arch=sm_80", "-ptx", "-o", "-", "a.cu").stdout
    for instruction in ("add.u64", "or.b64", "max.s64", "min.s32"):
        assert f"atom.global.{instruction}" in code
    assert "static_cast<int64_t>(atomicAdd(" in Path("a.cu").read_text()


@pytest.mark.parametrize(
    ("cell", "safety", "text"),
    [("short", None, "compare-and-swap loop"), ("long", "unsafe", "on Windows")],
)
def test_no_runtime_option_where_no_builtin_is_sure_to_do(cell, safety, text):
    write({"a.cu": FAULTY.replace("short", cell)})
    write({".clang-tidy": "CheckOptions:\n  tl-atomic.NoRuntime: true\n"})
    assert only_finding("--arch=80", "a.cu")[0] == safety
    assert text in lint("a.cu", status=1).stdout


def test_older_standard_is_named():
    write({"a.cu": FAULTY})
    safety, notes = only_finding("--arch=80", "a.cu", "--", "-std=c++14")
    assert safety is None
    assert "needs C++17" in notes


def test_overload_that_another_platform_needs_is_not_removed():
    overload = "__device__ Int64 atomicMax(Int64 *p, Int64 v) { return *p; }\n"
    write({"a.cu": "typedef long long Int64;\n" + overload})
    (finding,) = report("--arch=80", "a.cu")["findings"]
    assert finding["fix"] is None
    assert "the overload is needed" in finding["message"]


def test_missing_instruction_with_no_fix_says_what_to_do():
    kernel = """struct alignas(16) Pair { long a, b; };
    __global__ void k(Pair *p) { atomicExch(p, p[1]); }"""
    write({"a.cu": kernel})
    assert "#if __CUDA_ARCH__ >= 900" in lint("a.cu", status=1).stdout
