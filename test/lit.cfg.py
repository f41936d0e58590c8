"""Configures lit. Run some tests with `build/bin/shingle-lit -v test/Runtime`.

A test is a .c, .cpp, .f, .f90 or .test file outside any folder named Inputs. Its RUN lines are
bash, with pipefail. Shingle's programs, FileCheck, not, count and split-file are on PATH. Besides
lit's own %s (the test), %S (its folder) and %t (a scratch name), there are:

  %mpicc, %mpicxx, %mpif90   the build's MPI compilers
  %mpiexec          its launcher, with a time limit; idle ranks yield, so they may outnumber cores
  %mpiexec_sync     the same with synchronous sends, which exposes any reliance on buffering
  %shingle_cflags   finds shingle.h
  %shingle_libs     links the build's libshingle
  %mpi_cflags       finds mpi.h, for compilers other than %mpicc
  %clang, %clangxx  the Clang that Shingle is built on
  %gcc, %gxx        GCC
  %plugin           the path of the Clang plugin
  %root, %build     the source tree and the build tree
  %overlaps PROGRAM SITE...   runs a program, and fails unless each site overlapped some bytes
  %cmake, %python, %version

  %openmpi_cc, %openmpi_cxx, %openmpi_exec   Open MPI, whichever MPI the build uses

Features for REQUIRES lines:

  compiler   the rewriter and the plugin are built
  fortran    so is the rewriter for Fortran
  throttle   shingle-throttle can work on this machine
  mpich      the build's MPI is Debian's MPICH
  openmpi    Open MPI is installed
  cblas, fftw3   so is that library
  slow       lit was given --param slow
  address-sanitizer, thread-sanitizer   the build has it, and so has what %mpicc compiles
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

# lit provides these two.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

source, build, llvm = Path(config.source_dir), Path(config.build_dir), Path(config.llvm_bin)

config.name = "Shingle"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".f", ".f90", ".test"]
config.excludes = ["Fuzz", "Inputs", "support", "unit"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), str(build / "test/bin"), os.environ["PATH"]]),
    XDG_CACHE_HOME=str(build / "test/cache"),
    # Looking for devices and processor models takes a quarter of a small job's time.
    HWLOC_COMPONENTS="-gl,-linuxio,-opencl,-pci,-x86",
    OMP_WAIT_POLICY="passive",
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_mpi_yield_when_idle="1",
    OMPI_MCA_oob_tcp_if_include="lo",
    # Open MPI 4.1's vectorised sums of short integers saturate, where its other sums wrap.
    OMPI_MCA_op="^avx",
    OMPI_MCA_pml="ob1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
)

launch = source / "test/support/launch"
polite, synchronous = build / "test/libpolite.so", build / "test/libsynchronous.so"
commands: dict[str, list[Any]] = {
    "overlaps": [sys.executable, source / "test/support/overlaps.py", polite, config.mpiexec],
    "mpicc": [config.mpicc],
    "mpicxx": [config.mpicxx],
    "mpif90": [config.mpif90],
    "mpiexec": [launch, polite, config.mpiexec],
    "mpiexec_sync": [launch, f"{polite}:{synchronous}", config.mpiexec],
    "shingle_cflags": [f"-I{source}/include"],
    "shingle_libs": [f"-L{build}/lib", f"-Wl,-rpath,{build}/lib", "-lshingle"],
    "mpi_cflags": [f"-isystem{folder}" for folder in config.mpi_includes],
    "clang": [llvm / "clang"],
    "clangxx": [llvm / "clang++"],
    "gcc": ["gcc"],
    "gxx": ["g++"],
    "plugin": [build / "lib/libShinglePlugin.so"],
    "root": [source],
    "build": [build],
    "cmake": [config.cmake],
    "python": [sys.executable],
    "version": [config.version],
    "openmpi_cc": ["mpicc.openmpi"],
    "openmpi_cxx": ["mpicxx.openmpi"],
    "openmpi_exec": [launch, polite, "mpiexec.openmpi"],
}
sanitizers = config.sanitize.split(",") if config.sanitize else []
if sanitizers:
    for compiler in ("mpicc", "mpicxx"):
        commands[compiler] += ["-g", f"-fsanitize={config.sanitize}", "-fno-sanitize-recover=all"]
    # A C program must bring the sanitizers' C++ parts for libshingle.
    commands["mpicc"] += ["-fsanitize-link-c++-runtime", "-lstdc++", "-Qunused-arguments"]
    config.environment.update(
        MPICH_CC=str(llvm / "clang"),
        MPICH_CXX=str(llvm / "clang++"),
        # Clang's headers would poison memory that its uninstrumented library never unpoisons.
        ASAN_OPTIONS="allow_user_poisoning=0",
        # One of hwloc's plugins leaks in MPI_Init.
        HWLOC_PLUGINS_PATH="/nonexistent",
        UBSAN_OPTIONS="print_stacktrace=1",
        # UCX's hooks on mmap and madvise collide with the sanitizers' own.
        UCX_MEM_EVENTS="no",
    )
for name, words in commands.items():
    config.substitutions.append((rf"%{name}\b", shlex.join(map(str, words))))


def can_throttle() -> bool:
    throttle = build / "bin/shingle-throttle"
    command = [str(throttle), "--rate", "1gbit", "--", "true"]
    return throttle.exists() and subprocess.run(command, capture_output=True).returncode == 0


def has_header(library: str) -> bool:
    probe = [config.mpicc, "-E", "-include", f"{library}.h", "-xc", "/dev/null"]
    return subprocess.run(probe, capture_output=True).returncode == 0


features = {
    "compiler": config.has_compiler,
    "fortran": config.has_fortran and shutil.which(config.mpif90),
    "throttle": can_throttle(),
    "mpich": Path(config.mpicc).name == "mpicc.mpich",
    "openmpi": shutil.which("mpicc.openmpi") and shutil.which("mpiexec.openmpi"),
    "cblas": has_header("cblas"),
    "fftw3": has_header("fftw3"),
    "slow": "slow" in lit_config.params,
}
config.available_features.update(name for name, present in features.items() if present)
config.available_features.update(f"{name}-sanitizer" for name in sanitizers)
