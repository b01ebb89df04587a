"""A checkout with no database, and no flags."""

from samples import CLEAN, FAULTY, exported, lint, places, targets, values, write

KERNEL = "__global__ void k(Count *p) { atomicAdd(p, 1); }\n"


def test_include_folders_are_found_by_the_includes_that_fail():
    write({"src/a.cu": "#include <lib/outer.h>\n" + KERNEL})
    write({"api/lib/outer.h": '#include "dep/inner.h"\n'})
    write({"third_party/x/include/dep/inner.h": "typedef short Count;\n"})
    result = lint(".", status=1)
    assert "src/a.cu:2" in result.stdout
    assert result.stderr.count("assumed: -Iapi -Ithird_party/x/include") == 1


def test_each_file_gets_the_nearest_header_of_a_name():
    for name, element in (("good", "int"), ("wrong", "short")):
        write({f"{name}/src/a.cu": '#include "types.h"\n' + KERNEL})
        write({f"{name}/inc/types.h": f"typedef {element} Count;\n"})
    assert places("--arch=80", ".") == ["wrong/src/a.cu:2"]


def test_files_share_their_flags_where_they_can():
    write({"a.cu": "#include <a.h>\n", "b.cu": "#include <b.h>\n"})
    write({"one/a.h": "", "two/b.h": ""})
    first, second = exported("--arch=80", ".")
    assert first[:-1] == second[:-1]


def test_given_include_folders_turn_the_search_off():
    write({"a.cu": "#include <a.h>\n", "one/a.h": "", "two/b.h": ""})
    lint(".", "--", "-DTILE=2")
    lint(".", "--", "-Itwo", status=2)


def test_source_that_another_includes_is_not_analysed_alone():
    write({"a.cu": 'typedef short Count;\n#include "part.cu"\n', "part.cu": KERNEL})
    assert places("--arch=80", ".") == ["part.cu:1"]


def test_required_macro_comes_from_the_build_script():
    write({"a.cu": '#include "types.h"\n' + KERNEL})
    write({"types.h": "#ifndef WORD\n#error no\n#endif\ntypedef WORD Count;\n"})
    lint(".", status=2)
    write({"CMakeLists.txt": "list(APPEND FLAGS -DOTHER=1 -DWORD=short)\n"})
    assert "assumed: -DWORD=short" in lint(".", status=1).stderr


def test_script_holds_for_the_files_below_it():
    write({"new/src/a.cu": "template <class T> concept Any = true;\n" + FAULTY})
    write({"new/build.py": "flags = ['-std=c++20']\n"})
    write({"old/b.cu": "int concept;\n" + FAULTY})
    assert places(".") == ["new/src/a.cu:3", "old/b.cu:3"]


def test_torch_gives_its_headers_and_flags():
    source = """
        #include <c10/util/Half.h>
        #if defined(__CUDA_NO_HALF_OPERATORS__) && !defined(__CUDA_NO_HALF2_OPERATORS__)
        typedef c10::Half Count;
        #endif
    """
    write({"a.cu": source + KERNEL, "b.cu": CLEAN})
    write({"setup.py": "flags = ['-U__CUDA_NO_HALF2_OPERATORS__']\n"})
    result = lint(".", status=1)
    assert "torch's flags for 1 file" in result.stderr
    assert "tl-atomic-unsupported-dtype" in result.stdout


def test_packages_of_the_python_environment_give_their_headers():
    write({"site/cutlass_library/source/include/cutlass/cutlass.h": ""})
    source = "#include <cutlass/cutlass.h>\n#include <nvshmem.h>\n"
    write({"src/a.cu": source + FAULTY})
    options = {"env": {"PYTHONPATH": "site"}}
    assert places("--arch=80", "src", **options) == ["src/a.cu:4"]
    assert "__CUDACC_RDC__" in values(exported("src", **options), "-D")


def test_torchs_architecture_list_names_the_targets():
    write({"a.cu": CLEAN})
    options = {"env": {"TORCH_CUDA_ARCH_LIST": "Ampere;9.0a+PTX"}}
    assert targets(".", **options) == ["sm_80", "sm_86", "sm_90a"]
    assert targets("--arch=89", ".", **options) == ["sm_89"]
