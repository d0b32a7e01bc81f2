"""Time every function, command, lesson and widget, each beside its peer, and print Markdown tables.

    python benchmarks/speed.py                           # everything
    python benchmarks/speed.py functions --only label    # one part, and only some jobs

Every time is the best of several runs. A ratio is the peer's time over ours.
"""

import argparse
import platform
import subprocess
import sys
import time
import tracemalloc
import warnings
from pathlib import Path

import interfaces
import numpy as np
import sampler_peers
from inputs import PICTURES, SIZES, Case
from jobs import JOBS, OTHERS
from tables import header, row
from tqdm import tqdm

import segwidgets as sw

PARTS = ["functions", "others", "memory", "energy", "processes", "lessons", "sliders"]
SMALL, LARGE = "1.2 MP", "12 MP"
GROWTH = 1.5  # the most that the time for a pixel should rise between them


def best_time(call, patience=0.25):
    """Seconds. It repeats a call until `patience` is used up, and at least twice unless the call is slow."""
    times = []
    while len(times) < 200 and sum(times) < (patience if len(times) > 1 else 6 * patience):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def measure(titles, pictures, sizes):
    """Seconds by (job, picture, size, who). At 12 megapixels the peers run on the photograph only."""
    seconds, warm = {}, Case("photograph", "64²")
    for title in titles:
        ours, peers = JOBS[title][0](warm)
        for call in ours, *peers.values():
            call()
    for picture, size in tqdm([(p, s) for s in sizes for p in pictures], leave=False, disable=None):
        case = Case(picture, size)
        for title in titles:
            ours, peers = JOBS[title][0](case)
            calls = {"ours": ours} | (peers if size != LARGE or picture == "photograph" else {})
            for who, call in calls.items() if ours else ():
                seconds[title, picture, size, who] = best_time(call, 0.03 if size == "64²" else 0.25)
    return seconds


def figure(value):
    return f"{value:,.0f}" if value >= 20 else f"{value:.2g}" if value < 1 else f"{value:.1f}"


def functions(options):
    titles = [title for title in JOBS if any(text in title for text in options.only)]
    sizes = [size for size in SIZES if any(map(size.startswith, options.sizes))]
    seconds = measure(titles, options.pictures, sizes)
    first = options.pictures[0]

    header(f"Milliseconds on the {first}", *sizes, "Time a pixel, 12 over 1.2 MP", "Worst picture")
    area = np.prod(SIZES[LARGE]) / np.prod(SIZES[SMALL])
    for title in titles:
        growth = {
            picture: seconds[title, picture, LARGE, "ours"] / seconds[title, picture, SMALL, "ours"] / area
            for picture in options.pictures
            if {(title, picture, size, "ours") for size in (SMALL, LARGE)} <= seconds.keys()
        }
        times = (figure(1000 * seconds.get((title, first, size, "ours"), np.nan)) for size in sizes)
        worst = max(growth, key=growth.get, default=None)
        cells = {key: f"**{rise:.2f}**" if rise > GROWTH else f"{rise:.2f}" for key, rise in growth.items()}
        row(title, *times, cells.get(first), worst and f"{cells[worst]}, {worst}")

    header(f"Times faster on the {first}", "Peer", "Target", *sizes, "Worst picture from 512² up")
    for title in titles:
        for peer, target in JOBS[title][1].items():
            ratios = {
                (picture, size): taken / seconds[title, picture, size, "ours"]
                for (job, picture, size, who), taken in seconds.items()
                if (job, who) == (title, peer)
            }
            # A missed target is set in bold. Targets hold from 512 x 512 up.
            cells = {
                key: f"**{figure(ratio)}**" if key[1] != "64²" and ratio < (target or 0) else figure(ratio)
                for key, ratio in ratios.items()
            }
            worst = min((key for key in ratios if key[1] != "64²"), key=ratios.get, default=None)
            figures = (cells.get((first, size)) for size in sizes)
            row(title, peer, target, *figures, worst and f"{cells[worst]}, {' '.join(worst)}")


def others(options):
    header("With no peer", "Milliseconds")
    case = Case("photograph", "512²")
    names = vars(sw) | {"bits": case.gray > 0.5, "graph": sw.region_graph(case.labels, case.image)}
    for code in OTHERS:
        call = eval(f"lambda: {code}", names)
        call()
        row(f"`{code}`", figure(1000 * best_time(call)))
    for command, taken in interfaces.other_commands():
        row(f"`segwidgets {command}`", figure(1000 * taken))


def memory(options):
    header("Peak bytes a pixel at 12 MP, from uint8", *options.pictures)
    for method in sw.METHODS:
        peaks = []
        for picture in options.pictures:
            pixels = PICTURES[picture](SIZES[LARGE])
            tracemalloc.start()
            sw.segment(pixels, method)
            peaks.append(round(tracemalloc.get_traced_memory()[1] / (pixels.size / 3)))
            tracemalloc.stop()
        row(f'`segment(method="{method}")`', *peaks)


def energy(options):
    """Annealing and alpha-expansion on one energy. PyMaxflow offers four neighbours only."""
    header("Potts energy, 8 levels, 4 neighbours, 512²", "Milliseconds", "Energy a pixel")
    case = Case("photograph", "512²")
    for sweeps in (20, 200):
        annealed = sw.denoise(case.image, sweeps=sweeps, neighbors=4)
        taken = best_time(lambda sweeps=sweeps: sw.denoise(case.image, sweeps=sweeps, neighbors=4))
        row(f"`denoise`, {sweeps} sweeps", figure(1000 * taken), f"{annealed.energies[-1]:.3f}")
    started = time.perf_counter()
    _, lowest = sampler_peers.alpha_expansion(case.gray, *sampler_peers.same_problem(annealed))
    row("PyMaxflow's alpha-expansion", figure(1000 * (time.perf_counter() - started)), f"{lowest:.3f}")


def processes(options):
    header("Whole processes", "Ours", "Beside", "Target")
    for measurement in interfaces.new_process, interfaces.many_photographs, interfaces.first_run:
        row(*measurement())


def lessons(options):
    header("Lesson, top to bottom", "Seconds, kernel start included")
    for cells in interfaces.lessons():
        row(*cells)


def sliders(options):
    subprocess.run([sys.executable, Path(__file__).with_name("sliders.py")], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--only", nargs="+", default=[""], help="jobs whose titles hold one of these texts")
    parser.add_argument("--pictures", nargs="+", choices=PICTURES, default=list(PICTURES))
    parser.add_argument("--sizes", nargs="+", choices=["64", "512", "1.2", "12"], default=[""])
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    warnings.filterwarnings("ignore", "Number of distinct clusters")
    print(platform.platform(), "Python", platform.python_version())
    for part in options.parts or PARTS:
        globals()[part](options)


if __name__ == "__main__":
    main()
