"""--inventory lists what the analysis believes, as text and as JSON."""

import pytest
from samples import FAULTY, lint, report, write

from support import manual, toolchain
from support.process import tl_atomic

FIELDS = ("kind", "operation", "type", "order", "scope", "space", "implementation")
PRELUDE = "#include <cooperative_groups.h>\n#include <cuda/atomic>\n"
# A statement of a kernel, and its FIELDS with '-' for null.
SITES = {
    "atomicAdd(n, 1);": "atomic add int32 relaxed device global native",
    "atomicMax_block(&tile, 1);": "atomic max int32 relaxed block shared native",
    "atomicOr_system(n, 1);": "atomic or int32 relaxed system global native",
    "atomicAdd(*far, 1);": "atomic add int32 relaxed device - native",
    "atomicAdd(*n ? n : &tile, 1);": (
        "atomic add int32 relaxed device global|shared native"
    ),
    "atomicCAS(n, 0, 1);": "atomic compare_and_swap int32 relaxed device global native",
    "while (atomicCAS(n, 0, 1)) {}": (
        "atomic compare_and_swap int32 relaxed device global cas-loop"
    ),
    "Ref(*n).store(1, cuda::memory_order_release);": (
        "atomic store int32 release block global native"
    ),
    "Ref(*n).load();": "atomic load int32 seq_cst block global native",
    "Ref(*n).fetch_sub(1, order);": "atomic sub int32 - block global native",
    'asm volatile("red.release.sys.global.add.u64 [%0], 1;" :: "l"(far));': (
        "atomic add uint64 release system global native"
    ),
    "atomicAdd((short *)n, 1);": "atomic add int16 - - - none",
    "__threadfence();": "fence - - seq_cst device - native",
    'asm volatile("fence.acq_rel.cta;");': "fence - - acq_rel block - native",
    "cuda::atomic_thread_fence(cuda::memory_order_acquire);": (
        "fence - - acquire system - native"
    ),
    "__syncthreads();": "barrier - - acq_rel block - native",
    "__syncwarp();": "barrier - - acq_rel warp - native",
    "cooperative_groups::this_thread_block().sync();": (
        "barrier - - acq_rel block - native"
    ),
}


def inventory(*arguments, **options):
    return report("--inventory", *arguments, **options)["inventory"]


def test_facts_of_each_kind_of_site():
    head = PRELUDE + "using Ref = cuda::atomic_ref<int, cuda::thread_scope_block>;\n"
    kernels = [
        f"__global__ void k{number}(int *n, int **far, cuda::memory_order order) "
        f"{{ __shared__ int tile; {statement} }}\n"
        for number, statement in enumerate(SITES)
    ]
    write({"a.cu": head + "".join(kernels)})
    sites = inventory("--arch=sm_80", "a.cu")
    assert [
        (site["line"], " ".join(site[field] or "-" for field in FIELDS))
        for site in sites
    ] == list(enumerate(SITES.values(), head.count("\n") + 1))
    assert all(site["judged"] and site["reason"] is None for site in sites)


def test_a_site_has_an_entry_for_each_set_of_facts():
    write(
        {
            "add.cuh": "template <class T> __device__ void add(T *p) {\n"
            "  atomicAdd(p, T());\n}\n",
            "a.cu": '#include "add.cuh"\n'
            "__global__ void a(int *n, float2 *f) { add(n); add(n + 1); add(f); }\n",
            "b.cu": '#include "add.cuh"\n__global__ void b(int *n) { add(n); }\n',
        }
    )
    sites = inventory("--arch=sm_80,sm_90", "a.cu", "b.cu")
    assert {(s["file"], s["line"], s["column"]) for s in sites} == {("add.cuh", 2, 3)}
    assert sorted((s["type"], s["implementation"], s["targets"]) for s in sites) == [
        ("float32x2", "native", ["sm_90"]),
        ("float32x2", "none", ["sm_80"]),
        ("int32", "native", ["sm_80", "sm_90"]),
    ]


def test_a_library_is_listed_at_the_call():
    write(
        {
            "third_party/post.cuh": "inline __device__ void post(int *p) {\n"
            "  __threadfence();\n  atomicExch(p, 1);\n}\n",
            "a.cu": '#include "third_party/post.cuh"\n'
            "__global__ void a(int *n) { post(n); }\n",
        }
    )
    sites = inventory("--arch=sm_80", "a.cu", status=0)
    assert [(s["file"], s["line"], s["kind"]) for s in sites] == [
        ("a.cu", 2, "atomic"),
        ("a.cu", 2, "fence"),
    ]


def test_a_site_that_is_not_judged_has_its_reason():
    write({"a.cu": "template <class T> __global__ void a(T *n) { atomicAdd(n, 1); }\n"})
    (site,) = inventory("--arch=sm_80", "a.cu", status=0)
    assert (site["judged"], site["reason"]) == (False, "no-instantiation")


def test_findings_and_status_stay_as_they_are():
    write({"a.cu": FAULTY})
    listed, findings = lint("--inventory", "a.cu", status=1).stdout.split("\n", 1)
    assert listed.startswith("a.cu:2:3: atomic operation=add type=int16")
    assert findings == lint("a.cu", status=1).stdout
    assert "inventory" not in report("--arch=sm_80", "a.cu")


@pytest.mark.parametrize("option", ["--diff", "--format=sarif"])
def test_other_formats_are_refused(option):
    assert "text or JSON only" in lint("--inventory", option, "a.cu", status=2).stderr


def test_text_is_as_the_manual_shows():
    page = toolchain.ROOT / "docs/command.md"
    [source], [session] = manual.blocks(page, "cuda"), manual.blocks(page, "console")
    write({"sum.cu": source})
    command, shown = session.split("\n", 1)
    assert tl_atomic(*command.split()[2:]).stdout == shown
