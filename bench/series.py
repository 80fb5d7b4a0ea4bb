#!/usr/bin/env python3
"""series.py GPDEMO FOLDER [--every K] [NAME...]: forecast the last rows of each collection from the others, and score that.

FOLDER holds suite.csv, with the columns collection, by, season, ahead and regressors, and COLLECTION.csv.gz for each of
its rows, with the key columns, date, any regressors, and value."""
import argparse
import csv
import gzip
import io
import itertools
import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

LEVELS = [k / 10 for k in range(1, 10)]
Row = dict[str, str]
Collection = dict[tuple[str, ...], list[Row]]


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed)


def grouped(text: str, keys: list[str]) -> Collection:
    series: Collection = {}
    for row in csv.DictReader(io.StringIO(text)):
        series.setdefault(tuple(row[key] for key in keys), []).append(row)
    return series


def load(folder: Path, entry: Row, every: int = 1) -> Collection:
    text = gzip.decompress((folder / f"{entry['collection']}.csv.gz").read_bytes()).decode()
    return dict(list(grouped(text, entry["by"].split()).items())[::every])


def forecast(binary: str, series: Collection, entry: Row, *flags: str) -> Collection:
    """The test values never reach the program. Rows that carry a regressor stay, with an empty target."""
    ahead, keys = int(entry["ahead"]), entry["by"].split()
    rows = [row for one in series.values() for row in one[:-ahead] + [r | {"value": ""} for r in one[-ahead:] if entry["regressors"]]]
    flags += ("--regressors", entry["regressors"]) if entry["regressors"] else ()
    with tempfile.NamedTemporaryFile("w", suffix=".csv", newline="") as past:
        writer = csv.DictWriter(past, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        past.flush()
        command = [binary, "forecast", past.name, "--by", ",".join(keys), "--y", "value", "--ahead", str(ahead),
                   "--quantiles", ",".join(map(str, LEVELS)), *flags]
        return grouped(subprocess.run(command, capture_output=True, text=True, check=False).stdout, keys)


def score(series: Collection, forecasts: Collection, entry: Row) -> dict[str, float]:
    """Series with no forecast are counted. Those whose past never changes have no scale, and stay out of MASE and RMSSE."""
    season, ahead = int(entry["season"]), int(entry["ahead"])
    mase, rmsse, inside, negative, pinball, total = [], [], [], [], 0.0, 0.0
    for key in series.keys() & forecasts.keys():
        values = [float(row["value"]) for row in series[key]]
        past, pairs = values[:-ahead], list(zip(forecasts[key], values[-ahead:], strict=True))
        if scale := mean(abs(a - b) for a, b in zip(past, past[season:], strict=False)):
            mase.append(mean(abs(float(row["median"]) - y) for row, y in pairs) / scale)
        if scale := mean((a - b) ** 2 for a, b in itertools.pairwise(past)):
            rmsse.append((mean((float(row["mean"]) - y) ** 2 for row, y in pairs) / scale) ** 0.5)
        for row, y in pairs:
            pinball += mean(2 * (y - float(row[f"q{q}"])) * (q - (y < float(row[f"q{q}"]))) for q in LEVELS)
            total += abs(y)
            inside.append(float(row["lower"]) <= y <= float(row["upper"]))
            negative.append(float(row["lower"]) < 0 <= min(past))
    return {"mase": mean(mase), "rmsse": mean(rmsse), "wql": pinball / total, "coverage": mean(inside),
            "negative": mean(negative), "unanswered": len(series.keys() - forecasts.keys())}


def run(binary: str, folder: Path, entry: Row, every: int = 1) -> dict[str, float]:
    series, began = load(folder, entry, every), sum(os.times()[2:4])
    return score(series, forecast(binary, series, entry), entry) | {"seconds": sum(os.times()[2:4]) - began}


def entries(folder: Path) -> list[Row]:
    return list(csv.DictReader((folder / "suite.csv").read_text().splitlines()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--every", type=int, default=1)
    args = parser.parse_intermixed_args()
    for item in entries(args.folder):
        if item["collection"] in (args.names or [item["collection"]]):
            figures = run(args.binary, args.folder, item, args.every)
            print(f"{item['collection']:13}", *(f"{name} {value:.4g}" for name, value in figures.items()), sep="  ", flush=True)
