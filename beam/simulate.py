#!/usr/bin/env python3
"""simulate.py SERIES MONTHS FOLDER: writes monthly sales for each series, 5,000 series to a file."""
import math
import random
import sys
from pathlib import Path

count, months, folder = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
folder.mkdir(parents=True, exist_ok=True)
rng = random.Random(1)
for first in range(0, count, 5000):
    with (folder / f"part-{first:08}.csv").open("w") as out:
        out.write("product,month,sales\n")
        for product in range(first, min(count, first + 5000)):
            level, growth, swing = rng.gauss(6, 1), rng.gauss(0, 0.01), rng.uniform(0, 0.3)
            for month in range(months):
                sales = math.exp(level + growth * month + swing * math.sin(math.pi * month / 6) + rng.gauss(0, 0.05))
                out.write(f"p{product},{2023 + month // 12}-{month % 12 + 1:02}-01,{sales:.2f}\n")
