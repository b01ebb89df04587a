"""Asks the CUDA driver for the first GPU."""

import ctypes
import functools

_CAPABILITY_MAJOR = 75
_CAPABILITY_MINOR = 76


@functools.cache
def architecture():
    """The first GPU's architecture, such as 'sm_90', or None without a GPU."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    major, minor = ctypes.c_int(), ctypes.c_int()
    if (
        driver.cuInit(0)
        or driver.cuDeviceGetAttribute(ctypes.byref(major), _CAPABILITY_MAJOR, 0)
        or driver.cuDeviceGetAttribute(ctypes.byref(minor), _CAPABILITY_MINOR, 0)
    ):
        return None
    return f"sm_{major.value}{minor.value}"
