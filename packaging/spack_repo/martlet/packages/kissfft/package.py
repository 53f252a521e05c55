from spack.package import depends_on, license, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Kissfft(CMakePackage):
    """A small library of mixed-radix Fourier transforms, here in single precision."""

    homepage = "https://github.com/mborgerding/kissfft"
    git = "https://github.com/mborgerding/kissfft.git"

    license("BSD-3-Clause")

    version("131.2.0", tag="131.2.0", commit="7bce4153c6bc8aba2db0e889e576f9d00505cbe1")

    depends_on("c", type="build")
    depends_on("cxx", type="build")

    def cmake_args(self) -> "list[str]":
        return [self.define("KISSFFT_TEST", False), self.define("KISSFFT_TOOLS", False)]
