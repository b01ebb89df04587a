"""Runs the runtime's test programs on a GPU: `pytest test/gpu/runtime`."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from known_bad import FAULTS

from support import toolchain
from support.process import run

HERE = Path(__file__).parent
PROGRAMS = sorted(source.stem for source in HERE.glob("*.cu"))
# Older architectures' PTX runs their fallbacks on whatever GPU is present.
BUILDS = {
    "native": [],
    "compute_60": ["-arch=compute_60", "-Wno-deprecated-gpu-targets"],
    "compute_75": ["-arch=compute_75"],
    "compute_80": ["-arch=compute_80"],
    "fast-math": ["--use_fast_math"],
    "debug": ["-G"],
}
# Conversions follow the compiler's -ftz, which the reference does not model.
RUNS = [
    (variant, program)
    for variant in BUILDS
    for program in PROGRAMS
    if (variant, program) != ("fast-math", "conversions")
]
FEW_CALLS = 2048


def build(folder, program, flags, include=toolchain.RUNTIME_INCLUDE):
    """Compiles a program. PTX is assembled now, so that no run waits for it."""
    binary = folder / program
    source = HERE / f"{program}.cu"
    run(toolchain.nvcc(), "-O2", f"-I{include}", *flags, source, "-o", binary)
    return binary


def plant(folder, fault):
    include = shutil.copytree(toolchain.RUNTIME_INCLUDE, folder / "include")
    header = include / "tl_atomic" / fault.header
    header.write_text(header.read_text().replace(fault.right, fault.wrong))
    return include


def why_not(name, gpu_arch):
    """The reason that a build cannot be made or run here, if there is one."""
    if not name.startswith("compute_"):
        return None
    if name not in run(toolchain.nvcc(), "--list-gpu-arch").stdout.split():
        return f"this CUDA toolkit has no {name}"
    if int(name.removeprefix("compute_")) > int(gpu_arch.removeprefix("sm_")):
        return f"{gpu_arch} cannot run {name}"
    return None


@pytest.fixture(scope="module")
def binaries(request, gpu_arch, tmp_path_factory):
    """What the selected tests run, by (build or fault, program), all compiled
    side by side."""
    wanted = []
    for item in request.session.items:
        if item.module is request.module and "binaries" in item.fixturenames:
            params = item.callspec.params
            if "fault" in params:
                wanted.append((params["fault"], FAULTS[params["fault"]].program))
            elif not why_not(params.get("variant", "native"), gpu_arch):
                wanted.append((params.get("variant", "native"), params["program"]))

    def make(folder, name, program):
        if name in FAULTS:
            include = plant(folder, FAULTS[name])
            return build(folder, program, [f"-arch={gpu_arch}"], include)
        target = f"-code={gpu_arch}" if "compute" in name else f"-arch={gpu_arch}"
        return build(folder, program, [*BUILDS[name], target])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield {
            key: pool.submit(make, tmp_path_factory.mktemp("build"), *key)
            for key in dict.fromkeys(wanted)
        }


@pytest.mark.parametrize(("variant", "program"), RUNS)
def test_program_passes(binaries, gpu_arch, variant, program):
    if reason := why_not(variant, gpu_arch):
        pytest.skip(reason)
    calls = [FEW_CALLS] if variant == "debug" else []
    run(binaries[variant, program].result(), *calls, timeout=300)


def sanitize(tool, binary, **options):
    sanitizer = ["compute-sanitizer", f"--tool={tool}", "--error-exitcode=3"]
    return run(*sanitizer, binary, FEW_CALLS, tool, timeout=300, **options).stdout


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("tool", ["memcheck", "synccheck", "racecheck"])
def test_sanitizer_is_clean(binaries, tool, program):
    output = sanitize(tool, binaries["native", program].result())
    assert re.search(r"(ERROR|RACECHECK) SUMMARY: 0 (errors|hazards)", output)


@pytest.mark.parametrize("fault", ["add is not atomic"])
def test_racecheck_sees_a_race(binaries, fault):
    binary = binaries[fault, FAULTS[fault].program].result()
    assert "Race reported" in sanitize("racecheck", binary, status=None)


@pytest.mark.parametrize("fault", FAULTS)
def test_known_bad_variant_fails(binaries, fault):
    binary = binaries[fault, FAULTS[fault].program].result()
    result = run(binary, status=1, timeout=300)
    assert FAULTS[fault].symptom in re.findall(r"^FAIL (\w+)", result.stdout, re.M)


@pytest.mark.parametrize("fault", FAULTS)
def test_known_bad_variant_fits_the_source(fault):
    """Needs no GPU, so a rewrite of the runtime cannot quietly disarm a fault."""
    header = toolchain.RUNTIME_INCLUDE / "tl_atomic" / FAULTS[fault].header
    assert header.read_text().count(FAULTS[fault].right) == 1
