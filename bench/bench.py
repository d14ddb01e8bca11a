#!/usr/bin/env python3
"""Times tvla3 as a whole process, and prints the tables of doc/performance.md.

With TVLA_HOME set, that TVLA's jar runs the same inputs in turn. A run counts only if its result
is right: the number of structures at each location must be the recorded one, or else TVLA's, and
tvla3's output must not depend on the run or on the number of threads.
"""

from __future__ import annotations

import argparse
import csv
import fnmatch
import hashlib
import os
import platform
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
EXAMPLES = ["reverse", "merge", "insertion_sort", "tree_insert"]
# Of TVLA's own examples, two on which it needs minutes. Only tvla3 runs them.
HEAVY = [
    ("sll_sorting", ["bubbleSort", "unsorted"]),
    ("tree", ["DeleteSorted", "DeleteSorted", "-props", "tree.properties"]),
]
# Folders of examples/ whose files are timed by the commands of their "// expect" lines.
GROUPS = ["lists", "shapes", "testing", "preserve", "adapt", "refactoring"]
SUBMISSIONS = 100
EXPECT_LINE = re.compile(r"^// expect: (\w+)(?: by (\w+))?(?: with (.+))?$", re.MULTILINE)
STATUS = {"proved": 0, "passed": 0, "refuted": 1, "unknown": 3}
RATE = re.compile(r"([\d.]+) million calls")
LOCATION_LINE = re.compile(r"^([^\t\n]+):\t(\d+)\tstructures\t", re.MULTILINE)

Counts = dict[str, int]  # structures by location, without the empty ones


class WrongResult(Exception):
    """A run failed, or its result differs from the expected one."""


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float
    memory: float  # megabytes


@dataclass(frozen=True)
class Case:
    name: str
    folder: Path
    arguments: Sequence[str]
    counts: Counts | None = None
    for_tvla: bool = True


@dataclass(frozen=True)
class Row:
    name: str
    structures: int
    one_thread: Cost
    two_threads: Cost
    tvla: Cost | None

    def ratios(self) -> tuple[float, float, float]:
        """TVLA's wall time over ours, on one thread and on two, and its memory over ours."""
        assert self.tvla
        return (
            self.tvla.wall / self.one_thread.wall,
            self.tvla.wall / self.two_threads.wall,
            self.tvla.memory / self.one_thread.memory,
        )


def median_cost(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        statistics.median(cost.memory for cost in costs),
    )


def counts_in(log: str) -> Counts:
    return {name: int(count) for name, count in LOCATION_LINE.findall(log) if int(count) > 0}


class Bench:
    def __init__(self, build: Path, scratch: Path, repeats: int, tvla_home: Path | None) -> None:
        self.tvla3 = str(build / "tvla3")
        self.measure = str(build / "bench" / "measure")
        self.scratch = scratch
        self.repeats = repeats
        self.tvla_home = tvla_home
        self.output = scratch / "output.tvs"
        properties = scratch / "bench.properties"
        properties.write_text("tvla.dot.enabled = false\n")
        self.output_options = ["-props", str(properties), "-tvs", str(self.output)]

    def run(
        self, command: Sequence[str], folder: Path, wanted: str, wanted_status: int = 0
    ) -> tuple[Cost, str]:
        """Returns the cost of a command and all that it printed, which must include `wanted`."""
        report = self.scratch / "cost"
        log = self.scratch / "log"
        environment = {name: value for name, value in os.environ.items() if name != "TVLA_HOME"}
        with log.open("wb") as sink:
            subprocess.run(
                [self.measure, str(report), *command],
                cwd=folder, env=environment, stdout=sink, stderr=sink, check=True,
            )
        status, wall, cpu, kilobytes = report.read_text().split()
        text = log.read_text(errors="replace")
        if int(status) != wanted_status or wanted not in text:
            raise WrongResult(f"{' '.join(command)} ended with status {status}:\n{text[-600:]}")
        return Cost(float(wall), float(cpu), int(kilobytes) / 1024), text

    def analyse(self, program: Sequence[str], case: Case, *options: str) -> tuple[Cost, Counts]:
        self.output.unlink(missing_ok=True)
        command = [*program, *case.arguments, *self.output_options, *options]
        cost, log = self.run(command, case.folder, "Analysis finished.")
        return cost, counts_in(log)

    def time_case(self, case: Case) -> Row:
        costs: dict[int, list[Cost]] = {1: [], 2: []}
        outputs: set[bytes] = set()
        expected = case.counts
        tvla = None
        if self.tvla_home and case.for_tvla:
            jar = self.tvla_home / "lib" / "tvla.jar"
            java = ["java", f"-Dtvla.home={self.tvla_home}", "-jar", str(jar)]
            tvla, counts = self.analyse(java, case)
            if counts != (expected := expected or counts):
                raise WrongResult(f"{case.name}: TVLA does not give the recorded result")
        for threads in [1, 2] * self.repeats:
            cost, counts = self.analyse([self.tvla3, "tvla"], case, "-j", str(threads))
            costs[threads].append(cost)
            outputs.add(hashlib.sha256(self.output.read_bytes()).digest())
            if not counts or counts != (expected := expected or counts) or len(outputs) > 1:
                raise WrongResult(f"{case.name}: wrong structures with -j {threads}")
        assert expected
        structures = sum(expected.values())
        return Row(case.name, structures, median_cost(costs[1]), median_cost(costs[2]), tvla)

    def time_check(self, example: str, threads: int) -> Cost:
        command = [self.tvla3, "check", "-j", str(threads), example]
        return median_cost([self.run(command, SOURCE, "proved:")[0] for _ in range(self.repeats)])

    def time_example(self, file: Path, verdict: str, command: str, options: str) -> Cost:
        command = command or ("test" if verdict == "passed" else "check")
        line = [self.tvla3, command, file.name, *shlex.split(options)]
        if command == "adapt":
            line += ["-o", str(self.scratch / "adapter.tvp")]
        return self.run(line, file.parent, f"{verdict}:", STATUS[verdict])[0]

    def time_comparison(
        self, verdict: str, options: Sequence[str], operands: Sequence[str]
    ) -> Cost:
        """Each operand must get the verdict. The reference comes first among the options."""
        count = len(operands)
        wanted = f"{verdict}:" if count == 1 else f"{count} files: {count} {verdict}"
        command = [self.tvla3, "check", "-j", "2", "--reference", *options, *operands]
        repeats = self.repeats if count == 1 else 1
        runs = [self.run(command, SOURCE, wanted, STATUS[verdict]) for _ in range(repeats)]
        return median_cost([cost for cost, _ in runs])

    def test_rate(self, example: str) -> float:
        """The millions of calls a second that `tvla3 test` reports."""
        command = [self.tvla3, "test", "--stats", example]
        logs = [self.run(command, SOURCE, "passed:")[1] for _ in range(self.repeats)]
        return statistics.median(float(RATE.findall(log)[0]) for log in logs)


def corpus_cases(corpus: Path, scratch: Path) -> Iterator[Case]:
    inputs = shutil.copytree(corpus / "inputs", scratch / "corpus")
    with (corpus / "cases.tsv").open(newline="") as table:
        for line in csv.DictReader(table, delimiter="\t"):
            if line["bench"] != "yes":
                continue
            recorded = (corpus / "expected" / f"{line['name']}.counts").read_text()
            fields = [text.split("\t") for text in recorded.splitlines()]
            counts = {field[0]: int(field[1]) for field in fields if int(field[1]) > 0}
            arguments = [line["program"], line["input"], *line["args"].split()]
            yield Case(line["name"], inputs / line["dir"], arguments, counts)


def own_cases(bench: Bench) -> Iterator[Case]:
    folder = shutil.copytree(SOURCE / "examples" / "classic", bench.scratch / "examples")
    for name in EXAMPLES:
        yield Case(f"examples/classic/{name}", folder, [name, name, "-path", str(SOURCE)])
    paired = SOURCE / "examples" / "dll_sll.tvp"
    bench.run([bench.tvla3, "expand", str(paired), "-o", "dll_sll"], folder, "")
    yield Case("examples/dll_sll, expanded", folder, ["dll_sll", "dll_sll"])
    for name, arguments in HEAVY:
        if bench.tvla_home and (original := bench.tvla_home / "examples" / name).is_dir():
            copy = shutil.copytree(original, bench.scratch / name)
            yield Case(f"TVLA's {name}/{arguments[0]}", copy, arguments, for_tvla=False)


def scaling_case(scratch: Path, locations: int, inputs: int) -> Case:
    """A cursor goes round a ring, along a chain of locations, in many distinguishable heaps."""
    name = f"ring_{locations}_{inputs}"
    flags = [f"flag{bit}" for bit in range(inputs.bit_length())]
    (scratch / f"{name}.tvp").write_text(
        "".join(f"%p {flag}()\n" for flag in flags)
        + "%p x(v) unique\n%p head(v) unique\n%p n(v,w) function\n%%\n"
        + "%action next() { %f {E(u) x(u) & n(u,v)} %p E(u,v) x(u) & n(u,v)\n"
        + "  { x(v) = E(u) x(u) & n(u,v) } }\n%%\n"
        + "".join(f"L{step} next() L{step + 1}\n" for step in range(locations - 1))
        + "%% L0\n"
    )
    heap = "sm={b:1/2} x={a} head={a} n={a->b:1/2, b->b:1/2, b->a:1/2}"
    (scratch / f"{name}.tvs").write_text(
        "".join(
            f"%n={{a,b}} %p={{{heap} "
            + " ".join(f"{flag}=1" for bit, flag in enumerate(flags) if number >> bit & 1)
            + "}\n"
            for number in range(inputs)
        )
    )
    return Case(f"{locations} locations, {inputs} inputs", scratch, [name, name], for_tvla=False)


def print_line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_line(*columns)
    print("|---|" + "--:|" * (len(columns) - 1))


def cost_cells(cost: Cost) -> list[str]:
    return [f"{cost.wall * 1000:,.1f}", f"{cost.cpu * 1000:,.1f}", f"{cost.memory:.1f}"]


def tvla_cells(row: Row) -> list[str]:
    if not row.tvla:
        return [""] * 6
    cost = [f"{row.tvla.wall:.1f}", f"{row.tvla.cpu:.1f}", f"{row.tvla.memory:,.0f}"]
    return cost + [f"{ratio:.0f}" for ratio in row.ratios()]


def print_cases(bench: Bench, title: str, cases: Sequence[Case]) -> None:
    if not cases:
        return
    compared = bench.tvla_home is not None and any(case.for_tvla for case in cases)
    ours = ["structures", "ms", "CPU ms", "MB", "ms, 2 threads"]
    theirs = ["TVLA s", "TVLA CPU s", "TVLA MB", "speed-up", "with 2 threads", "memory ratio"]
    print_heading(title, "analysis", *ours, *(theirs if compared else []))
    rows = []
    for case in cases:
        rows.append(row := bench.time_case(case))
        cells = [*cost_cells(row.one_thread), cost_cells(row.two_threads)[0]]
        print_line(row.name, f"{row.structures:,}", *cells, *(tvla_cells(row) if compared else []))
    if compared:
        columns = zip(*(row.ratios() for row in rows if row.tvla))
        means = [f"**{statistics.geometric_mean(column):.0f}**" for column in columns]
        print_line("**geometric mean**", *[""] * (len(ours) + 3), *means)


def print_checks(bench: Bench, examples: Sequence[str]) -> None:
    if examples:
        print_heading("`tvla3 check`", "file", "ms", "CPU ms", "MB", "ms, 2 threads")
    for example in examples:
        cells = cost_cells(bench.time_check(example, 1))
        print_line(example, *cells, cost_cells(bench.time_check(example, 2))[0])


def write_submissions(scratch: Path) -> list[str]:
    """Copies of the doubly linked list, each in its own folder and with its own names."""
    text = (SOURCE / "examples" / "c" / "dll.c").read_text()
    paths = [scratch / "class" / f"student{number}" / "list.c" for number in range(SUBMISSIONS)]
    for number, path in enumerate(paths):
        path.parent.mkdir(parents=True)
        path.write_text(re.sub(r"\b(link|back|forward|item)\b", rf"\g<1>{number}", text))
    return [str(path) for path in paths]


def print_c(bench: Bench, pattern: str) -> None:
    pair, submissions = ["examples/c/dll.c"], write_submissions(bench.scratch)
    plain = "examples/c/sll.c"
    rows = [
        ("C: dll.c against sll.c", [plain], pair),
        ("C: the same with -DBUG", [plain, "-DBUG"], pair),
        ("C: the same with --malloc-fails", [plain, "--malloc-fails"], pair),
        (f"C: {SUBMISSIONS} right submissions", [plain], submissions),
        (f"C: {SUBMISSIONS} wrong submissions", [plain, "-DBUG"], submissions),
    ]
    rows = [row for row in rows if fnmatch.fnmatch(row[0], pattern)]
    if rows and not (Path(bench.tvla3).parent / "plugins" / "c.so").exists():
        print("\nThis build does not read C, so that is skipped.")
        return
    if rows:
        print_heading("C, on two cores", "check", "ms", "CPU ms", "MB")
    for name, options, operands in rows:
        verdict = "refuted" if "-DBUG" in options else "proved"
        print_line(name, *cost_cells(bench.time_comparison(verdict, options, operands)))


def write_java_submissions(scratch: Path, example: Path) -> list[str]:
    """Copies of a class, each in its own folder and package, with a test that needs JUnit."""
    folders = [scratch / example.stem / f"student{number}" for number in range(SUBMISSIONS)]
    for folder in folders:
        folder.mkdir(parents=True)
        package = f"package {folder.name};\n"
        (folder / example.name).write_text(package + example.read_text())
        (folder / "Tests.java").write_text(package + "import org.junit.Test;\nclass Tests {}\n")
    return [str(folder / example.name) for folder in folders]


def print_java(bench: Bench, pattern: str) -> None:
    folder = SOURCE / "examples" / "java" / "queue"
    right, wrong = folder / "RingQueue.java", folder / "RingQueueBug.java"
    rights, wrongs = (write_java_submissions(bench.scratch, file) for file in (right, wrong))
    rows = [
        ("Java: RingQueue against PlainQueue", "proved", [str(right)]),
        ("Java: RingQueueBug against PlainQueue", "refuted", [str(wrong)]),
        (f"Java: {SUBMISSIONS} right submissions", "proved", rights),
        (f"Java: {SUBMISSIONS} wrong submissions", "refuted", wrongs),
    ]
    rows = [row for row in rows if fnmatch.fnmatch(row[0], pattern)]
    if rows and not (Path(bench.tvla3).parent / "plugins" / "java.so").exists():
        print("\nThis build does not read Java, so that is skipped.")
        return
    if rows:
        print_heading("Java, on two cores and with javac's share", "check", "ms", "CPU ms", "MB")
    for name, verdict, operands in rows:
        cost = bench.time_comparison(verdict, [str(folder / "PlainQueue.java")], operands)
        print_line(name, *cost_cells(cost))


def print_groups(bench: Bench, folders: Sequence[str]) -> None:
    if folders:
        print_heading("Examples, one run each", "folder", "runs", "median ms", "most ms", "slowest")
    for folder in folders:
        times = [
            (bench.time_example(file, *line).wall * 1000, f"{file.name} {line[2]}".strip())
            for file in sorted((SOURCE / folder).glob("*.tvp"))
            for line in EXPECT_LINE.findall(file.read_text())
        ]
        median = statistics.median(time for time, _ in times)
        most, slowest = max(times)
        print_line(folder, str(len(times)), f"{median:,.0f}", f"{most:,.0f}", slowest)


def print_rates(bench: Bench, examples: Sequence[str]) -> None:
    if examples:
        print_heading("`tvla3 test`", "file", "million calls a second")
    for example in examples:
        print_line(example, f"{bench.test_rate(example):.1f}")


def describe_machine(bench: Bench) -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpus.read_text() if cpus.exists() else "")
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, load"
        f" {os.getloadavg()[0]:.1f} at the start; for tvla3 the median of {bench.repeats} runs"
        + (", for TVLA one run." if bench.tvla_home else ".")
    )


def run_all(bench: Bench, corpus: Path | None, pattern: str) -> None:
    def chosen(cases: Iterator[Case]) -> list[Case]:
        return [case for case in cases if fnmatch.fnmatch(case.name, pattern)]

    print(describe_machine(bench))
    if corpus and (corpus / "cases.tsv").exists():
        print_cases(bench, "TVLA's examples", chosen(corpus_cases(corpus, bench.scratch)))
    else:
        print("\nThere is no corpus of TVLA's examples, so those are skipped.")
    print_cases(bench, "Other analyses", chosen(own_cases(bench)))
    checks = ["examples/classic/reverse.tvp", "examples/dll_sll.tvp"]
    print_checks(bench, fnmatch.filter(checks, pattern))
    print_c(bench, pattern)
    print_java(bench, pattern)
    print_groups(bench, fnmatch.filter([f"examples/{group}" for group in GROUPS], pattern))
    lists = ["examples/dll_sll.tvp", "examples/lists/deque_ends.tvp", "examples/lists/reverse.tvp"]
    print_rates(bench, fnmatch.filter(lists, pattern))
    sizes = [(100, 50), (1000, 50), (100, 500)]
    print_cases(bench, "Scaling", chosen(scaling_case(bench.scratch, *size) for size in sizes))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with tvla3 and bench/measure")
    parser.add_argument("--corpus", type=Path, help="holds cases.tsv, inputs/ and expected/")
    parser.add_argument("--only", default="*", metavar="GLOB", help="the rows to run, by name")
    parser.add_argument("--repeats", type=int, default=5, help="runs of tvla3 for each figure")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    home = Path(text).resolve() if (text := os.environ.get("TVLA_HOME")) else None
    if home and not (home / "lib" / "tvla.jar").exists():
        parser.error(f"TVLA_HOME is {home}, which has no lib/tvla.jar")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build.resolve(), Path(scratch), options.repeats, home)
        try:
            run_all(bench, options.corpus, options.only)
        except WrongResult as problem:
            print(f"bench: {problem}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
