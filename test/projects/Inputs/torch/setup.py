import subprocess

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

runtime = subprocess.check_output(["tl-atomic", "--print-include-dir"], text=True)

setup(
    name="scatter",
    ext_modules=[
        CUDAExtension("scatter", ["scatter.cu"], include_dirs=[runtime.strip()])
    ],
    cmdclass={"build_ext": BuildExtension},
)
