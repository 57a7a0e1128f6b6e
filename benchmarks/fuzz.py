"""Feeds mutated scripts, sheets, deck lists and saves to their readers, and keeps each input that crashes or hangs.

python benchmarks/fuzz.py --inputs 10000
python benchmarks/fuzz.py --atheris script --inputs 20000     # coverage-guided; pip install atheris
"""

import argparse
import random
import runpy
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

TARGETS = Path(__file__).resolve().parent.parent / "tests/fuzz/targets.py"


def guided(name, inputs, folder):
    import atheris

    with atheris.instrument_imports(include=["rulebender"]):
        fuzz = runpy.run_path(str(TARGETS))
    (corpus := folder / "corpus").mkdir()
    for index, sample in enumerate(fuzz["samples"](name)):
        (corpus / str(index)).write_text(sample, encoding="utf-8")
    atheris.Setup(
        [sys.argv[0], str(corpus), f"-runs={inputs}", "-timeout=30"], lambda data: fuzz["TARGETS"][name](data, folder)
    )
    atheris.Fuzz()


def blind(names, inputs, seed, native_every, folder):
    fuzz, finds, slowest = runpy.run_path(str(TARGETS)), Counter(), 0.0
    for index in range(seed, seed + inputs):
        name = names[index % len(names)]
        data, start = fuzz["mutated"](name, random.Random(index)), time.process_time()
        try:
            extra = {"native": index // len(names) % native_every == 0} if name == "script" and native_every else {}
            fuzz["TARGETS"][name](data, folder, **extra)
            find = "over 10 seconds" if time.process_time() - start > 10 else None
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            find = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
        slowest = max(slowest, time.process_time() - start)
        if find and not finds[find]:
            (kept := Path(tempfile.gettempdir()) / f"fuzz-{name}-{index}").write_bytes(data)
            print(f"{find}: {kept}", flush=True)
        finds[find] += 1
    print(f"{inputs} inputs, {inputs - finds[None]} failed; the slowest took {slowest:.1f} s")
    sys.exit(inputs != finds[None])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--inputs", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--targets", default="script,sheet,deck,save")
    parser.add_argument("--native-every", type=int, default=10, help="also run every nth script natively; 0 for never")
    parser.add_argument("--atheris", metavar="TARGET")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.atheris:
            guided(options.atheris, options.inputs, Path(scratch))
        else:
            blind(options.targets.split(","), options.inputs, options.seed, options.native_every, Path(scratch))
