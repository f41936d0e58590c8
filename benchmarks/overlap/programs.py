"""Builds the driver, and each workload's variants as shared libraries."""

import shutil
import subprocess
from pathlib import Path

from cells import EXAMPLES, OPERATIONS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
LIBRARIES = {"fft": ["-lfftw3"], "matmul": ["-lblas"]}


class Programs:
    """Rebuilds only what is older than its sources or than the rewriter."""

    def __init__(self, build: Path, work: Path, mpicc: str, mpicxx: str) -> None:
        self.build, self.work, self.mpicc, self.mpicxx = build, work, mpicc, mpicxx
        inputs = [*HERE.rglob("*.[ch]*"), *ROOT.glob("examples/*.[ch]*"),
                  build / "bin/shingle-rewrite"]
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
        source, = HERE.glob(f"workloads/{'operation' if name in OPERATIONS else name}.c*")
        marked = ROOT / "examples" / source.name if name in EXAMPLES else source
        compiler = [self.mpicxx if source.suffix == ".cpp" else self.mpicc, f"-I{HERE}",
                    f"-I{ROOT}/examples", f"-I{ROOT}/include", f"-DOP_{name.upper()}"]

        def link(variant: str, text: Path, *libraries: str) -> None:
            sources = [f'-DEXAMPLE="{text}"', source] if name in EXAMPLES else [text]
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
