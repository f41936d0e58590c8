"""Builds the driver, and each workload's variants as shared libraries."""

import shutil
import subprocess
from pathlib import Path

from cells import EXAMPLES, OPERATIONS, TWINS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
LIBRARIES = {"fft": ["-lfftw3"], "matmul": ["-lblas"], "summa": ["-lblas"]}


class Programs:
    """Rebuilds only what is older than its sources or than the rewriter."""

    def __init__(self, build: Path, work: Path, mpicc: str, mpicxx: str, mpif90: str) -> None:
        self.build, self.work, self.mpicc, self.mpicxx = build, work, mpicc, mpicxx
        self.mpif90 = mpif90
        inputs = [*HERE.rglob("*.[cfhi]*"), *ROOT.glob("examples/*.[cfhi]*"),
                  *ROOT.glob("include/shingle/*"), build / "bin/shingle-rewrite"]
        self.changed = max(path.stat().st_mtime for path in inputs if path.suffix != ".pyc")

    def is_stale(self, product: Path) -> bool:
        return not product.exists() or product.stat().st_mtime < self.changed

    def driver(self) -> Path:
        driver = self.work / "driver"
        if self.is_stale(driver):
            subprocess.run([self.mpicc, "-O2", "-rdynamic", HERE / "driver.c", HERE / "calls.c",
                            "-o", driver], check=True)
        return driver

    def workload(self, name: str) -> Path:
        """Returns the folder of the libraries. It lacks plain.so if that form is refused."""
        folder = self.work / name
        if not self.is_stale(folder / "copy.so"):
            return folder
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        if name.endswith(".f90"):
            return self.fortran(name, folder)
        is_example = name in EXAMPLES or name in TWINS
        source, = HERE.glob(f"workloads/{'operation' if name in OPERATIONS else name}.c*")
        marked = ROOT / "examples" / source.name if is_example else source
        compiler = [self.mpicxx if source.suffix == ".cpp" else self.mpicc, f"-I{HERE}",
                    f"-I{ROOT}/examples", f"-I{ROOT}/include", f"-DOP_{name.upper()}"]

        def link(variant: str, text: Path, *libraries: str) -> None:
            sources = [f'-DEXAMPLE="{text}"', source] if is_example else [text]
            subprocess.run([*compiler, "-O3", "-shared", "-fPIC", "-fvisibility=hidden",
                            *map(str, sources), "-o", folder / f"{variant}.so", *libraries,
                            *LIBRARIES.get(name, []), "-lm"], check=True)

        def rewrite(form: str) -> Path | None:
            text = folder / f"{form}{source.suffix}"
            with open(folder / f"{form}.log", "w", encoding="utf-8") as log:
                done = subprocess.run(["shingle-rewrite", "--strict", f"--emit={form}", marked,
                                       "-o", text, "--", *compiler], stderr=log, check=False)
            return text if done.returncode == 0 else None

        if not (text := rewrite("runtime")):
            raise SystemExit((folder / "runtime.log").read_text())
        link("shingle", text, f"-L{self.build}/lib", f"-Wl,-rpath,{self.build}/lib", "-lshingle")
        if text := rewrite("plain"):
            link("plain", text)
        link("original", marked)
        shutil.copy(folder / "original.so", folder / "copy.so")
        return folder

    def fortran(self, name: str, folder: Path) -> Path:
        prefixes: dict[str, list[str]] = {"original": [], "shingle": ["shingle-cc", "--strict"]}
        for variant, prefix in prefixes.items():
            subprocess.run([*prefix, self.mpif90, "-O3", "-shared", "-fPIC",
                            "-fno-semantic-interposition", str(ROOT / "examples" / name),
                            str(HERE / "workloads" / name), "-o", f"{variant}.so"],
                           cwd=folder, check=True)
        shutil.copy(folder / "original.so", folder / "copy.so")
        return folder
