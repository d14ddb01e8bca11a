#!/usr/bin/env python3
"""Proves C libraries against plain lists, and prints the table of doc/c-libraries.md.

A library is read where its checkout lies, and is neither copied nor built. One whose checkout is not
given is skipped, and so is utlist.h unless it is installed. The references and the thin files of calls
are in the folder libraries/.
"""

from __future__ import annotations

import argparse
import fnmatch
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import Bench, WrongResult, describe_machine, median_cost, print_line

OURS = Path(__file__).resolve().parent / "libraries"


@dataclass(frozen=True)
class Claim:
    """That `replacement` can replace `reference` for a client of these operations."""

    name: str
    reference: Path
    replacement: Path
    operations: str  # separated by spaces
    options: Sequence[str] = ()

    def arguments(self) -> list[str]:
        methods = [f"--method={name}" for name in self.operations.split()]
        return ["--reference", str(self.reference), str(self.replacement), *self.options, *methods]


def linked_with(*files: Path) -> list[str]:
    return [f"--with={file}" for file in files]


def glib(checkout: Path, scratch: Path) -> Iterator[Claim]:
    # A checkout lacks some headers until it is built. Links to the lists' own files have none of the
    # others beside them, so those can be empty, and our config.h has the little that is needed.
    (scratch / "glib").mkdir()
    for name in ["gslist.c", "gslist.h", "glist.c", "glist.h"]:
        (scratch / name).symlink_to(checkout / "glib" / name)
    for name in ["glib/gmem.h", "glib/gnode.h", "gmessages.h", "gslice.h", "gtestutils.h"]:
        (scratch / name).touch()
    ours = OURS / "glib"
    options = [f"-I{ours}", f"-I{scratch}", *linked_with(scratch / "gslist.c", scratch / "glist.c")]
    operations = (
        "prepend append insert insert_sorted remove_first remove_all reverse concat length"
        " index_of nth_data last find find_custom for_each release release_full copy"
    )
    yield Claim("GSList", ours / "plain.c", ours / "singly.c", operations, options)
    yield Claim("GList", ours / "plain.c", ours / "doubly.c", operations, options)
    yield Claim("GList for GSList", ours / "singly.c", ours / "doubly.c", operations, options)


def redis(checkout: Path, _scratch: Path) -> Iterator[Claim]:
    source = checkout / "src"
    allocator = ["-D__ZMALLOC_H", "-Dzmalloc=malloc", "-Dzfree=free"]
    yield Claim(
        "Redis adlist.c", OURS / "owning/plain.c", OURS / "owning/redis.c",
        "create release clear push_front push_back length find item_at item_of insert_before"
        " insert_after erase rotate_left rotate_right for_each",
        [f"-I{source}", '-DLIBRARY_HEADER="adlist.h"', *allocator, *linked_with(source / "adlist.c")],
    )


def clibs(checkout: Path, _scratch: Path) -> Iterator[Claim]:
    source = checkout / "src"
    yield Claim(
        "clibs/list", OURS / "owning/plain.c", OURS / "owning/clibs.c",
        "create release push_front push_back pop_front pop_back length find item_at item_of erase"
        " for_each",
        [f"-I{source}", '-DLIBRARY_HEADER="list.h"', *linked_with(*sorted(source.glob("*.c")))],
    )


def c_algorithms(checkout: Path, _scratch: Path) -> Iterator[Claim]:
    def claim(prefix: str, reference: str, names: str, *options: str) -> Claim:
        return Claim(
            f"c-algorithms {prefix}.c", OURS / "c-algorithms" / reference,
            checkout / "src" / f"{prefix}.c",
            " ".join(f"{prefix}_{name}" for name in names.split()), options,
        )

    lists = (
        "prepend append data set_data next nth_entry nth_data length find_data remove_entry"
        " remove_data free"
    )
    yield claim("slist", "plain_list.c", lists, "-DSINGLY")
    yield claim("list", "plain_list.c", lists)
    queues = "new free push_head push_tail pop_head pop_tail peek_head peek_tail is_empty"
    yield claim("queue", "plain_queue.c", queues)


def system_headers() -> Iterator[Claim]:
    core = "new free push_front insert_after remove remove_first first next find is_empty count"
    both_ways = "push_back insert_before last previous"
    further = {
        "queue": {"SLIST": "", "LIST": "insert_before", "STAILQ": "push_back concat",
                  "TAILQ": f"{both_ways} concat"},
        "utlist": {"LL": "push_back insert_before concat", "DL": f"{both_ways} concat",
                   "CDL": both_ways},
    }
    if not Path("/usr/include/utlist.h").exists():
        del further["utlist"]
    for header, kinds in further.items():
        for kind, names in kinds.items():
            operations = " ".join(f"list_{name}" for name in f"{core} {names}".split())
            yield Claim(
                f"{header}.h {kind}", OURS / "ints_plain.c", OURS / f"ints_{header}.c",
                f"{operations} item_value", [f"-DKIND={kind}"],
            )


# For each option, the repository that it names and the claims about that.
LIBRARIES: dict[str, tuple[str, Callable[[Path, Path], Iterator[Claim]]]] = {
    "glib": ("GNOME/glib", glib),
    "redis": ("redis/redis", redis),
    "clibs": ("clibs/list", clibs),
    "c-algorithms": ("fragglet/c-algorithms", c_algorithms),
}


def print_claims(bench: Bench, claims: Sequence[Claim]) -> bool:
    """Returns whether all were proved."""
    print(describe_machine(bench) + "\n")
    print_line("library", "operations proved together", "s", "CPU s", "MB")
    print("|---|---|--:|--:|--:|")
    all_proved = True
    for claim in claims:
        command = [bench.tvla3, "check", *claim.arguments()]
        try:
            runs = [bench.run(command, bench.scratch, "proved: ") for _ in range(bench.repeats)]
        except WrongResult as problem:
            print(f"libraries: {problem}", file=sys.stderr)
            all_proved = False
            continue
        cost = median_cost([cost for cost, _ in runs])
        operations = ", ".join(claim.operations.split())
        print_line(claim.name, operations, f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{cost.memory:.0f}")
    return all_proved


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with tvla3 and bench/measure")
    for option, (repository, _) in LIBRARIES.items():
        parser.add_argument(
            f"--{option}", dest=option, type=Path, metavar="DIR", help=f"a checkout of {repository}"
        )
    parser.add_argument("--only", default="*", metavar="GLOB", help="the rows to run, by name")
    parser.add_argument("--repeats", type=int, default=3, help="runs of tvla3 for each figure")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build.resolve(), Path(scratch), options.repeats, None)
        claims = list(system_headers())
        for option, (_, claims_about) in LIBRARIES.items():
            if checkout := getattr(options, option):
                if not checkout.is_dir():
                    parser.error(f"--{option}: {checkout} is no folder")
                claims += claims_about(checkout.resolve(), bench.scratch)
        claims = [claim for claim in claims if fnmatch.fnmatch(claim.name, options.only)]
        if not claims:
            parser.error("there is no row to run; name a checkout")
        return 0 if print_claims(bench, claims) else 1


if __name__ == "__main__":
    sys.exit(main())
