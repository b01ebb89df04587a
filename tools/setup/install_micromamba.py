"""Installs conda-forge's micromamba into the folder given as the argument."""

import asyncio
import os
import sys

import rattler


async def install(prefix: str) -> None:
    packages = await rattler.solve(
        ["conda-forge"],
        ["micromamba"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1]))
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(0)
