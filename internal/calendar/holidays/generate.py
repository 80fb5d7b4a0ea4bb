"""Writes calendars.zip, a JSON file for each country, from the Python package `holidays`.

Run it in this folder when that package has a new release: python3 generate.py
"""

import difflib
import itertools
import json
import re
import warnings
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

import holidays
from dateutil import easter

FIRST_YEAR, LAST_YEAR = 1950, 2060
ON_THE_DAY, MOVED, IN_LIEU, WORKED = range(4)  # holidays.Kind in Go
DAY_OFF, WORKING_DAY = "Day off", "Working day"

# The regions of these countries are listed too, since much of their calendar is regional.
BY_REGION = ("AU", "CA", "CH", "DE", "ES", "GB", "US")
# Where the days common to all regions are too few, the region that most people live by stands for the country.
MAIN_REGION = {"GB": "ENG", "CH": "ZH"}
# Kinds of day that close a country's offices, though its law does not call them public holidays.
ALSO_CLOSED = {
    "BR": ["optional"],
    "CA": ["government", "optional"],
    "DK": ["optional"],
    "ID": ["government"],
    "IS": ["half_day"],
    "NL": ["optional"],
    "SE": ["de_facto"],
    "UA": ["workday"],
}

LABEL = re.compile(r" \((observed|estimated|observed, estimated|substituted from [^)]*)\)")


@dataclass
class Day:
    """One day of one holiday."""

    day: date
    name: str
    kind: int = ON_THE_DAY
    estimated: bool = False


def calendar(code: str, years: range, observed: bool = True) -> holidays.HolidayBase:
    """Returns a country's or a region's holidays, with English names."""
    country, _, region = code.partition("-")
    known = holidays.country_holidays(country).supported_categories
    categories = ["public"] + [c for c in ALSO_CLOSED.get(country, []) if c in known]
    subdivision = region or MAIN_REGION.get(country)
    return holidays.country_holidays(country, subdivision, years, False, observed, language="en_US", categories=categories)


def days_of(source: holidays.HolidayBase) -> list[Day]:
    """Lists each holiday of each date."""
    return [Day(d, LABEL.sub("", name), estimated="estimated)" in name) for d in sorted(source) for name in source.get_list(d)]


def mark_days_in_lieu(days: list[Day], plain: list[Day]) -> None:
    """Links each day that only the rules of observance add to the holiday that it makes up for."""
    own_dates = {(d.day, d.name) for d in plain}
    actual = [d for d in days if (d.day, d.name) in own_dates]
    for extra in days:
        if (extra.day, extra.name) in own_dates or extra.name == DAY_OFF:
            continue
        near = [d for d in actual if abs((d.day - extra.day).days) <= 10 and d.kind == ON_THE_DAY]
        causes = [d for d in near if d.name == extra.name]
        if extra.name.startswith(("Substitute", "Alternative")):  # as Japan and Korea call them
            causes = [d for d in near if d.day < extra.day]
        if causes:
            cause = min(causes, key=lambda d: (d.day.weekday() < 5, abs((d.day - extra.day).days)))
            cause.kind, extra.kind, extra.name = MOVED, IN_LIEU, cause.name


def first_days(days: list[Day]) -> dict[str, list[date]]:
    """Returns the date on which each holiday begins, each time that it comes round."""
    starts: dict[str, list[date]] = defaultdict(list)
    latest: dict[str, date] = {}
    for d in days:
        if d.kind != IN_LIEU and d.name != DAY_OFF:
            if (d.day - latest.get(d.name, date.min)).days > 7:
                starts[d.name].append(d.day)
            latest[d.name] = d.day
    return starts


def split_namesakes(days: list[Day]) -> None:
    """Adds the month to a name that two fixed dates share, as Ukraine's two Christmases did."""
    for name, starts in first_days(days).items():
        recurring = [d for d in starts if any((e.year - 1, e.month, e.day) == (d.year, d.month, d.day) for e in starts)]
        if any(a.year == b.year for a, b in itertools.pairwise(recurring)):
            for d in days:
                if d.name == name:
                    start = min(starts, key=lambda s: abs((s - d.day).days))
                    d.name = f"{name} ({start:%B})"


def on_one_rule(a: date, b: date) -> bool:
    """Reports whether one rule could give both dates."""
    methods = (easter.EASTER_WESTERN, easter.EASTER_ORTHODOX)
    by_easter = any(a - easter.easter(a.year, m) == b - easter.easter(b.year, m) for m in methods)
    by_weekday = a.weekday() == b.weekday() and (a.day - 1) // 7 == (b.day - 1) // 7
    return (by_easter and 2 <= a.month <= 6) or (a.month == b.month and (a.day == b.day or by_weekday))


def join_renamed(days: list[Day]) -> None:
    """Gives its latest name to a holiday that ends in the year before one on the same rule, or of a like name, begins."""
    starts = first_days(days)
    for old in sorted(starts, key=lambda name: starts[name][-1]):
        last, years = starts[old][-1], {d.year for d in starts[old]}
        for new, dates in starts.items():
            later = [d for d in dates if d > last][:3]  # a few, as the first may be an exception
            if len(years) < 2 or not later or later[0].year != last.year + 1 or any(d.year in years for d in dates):
                continue
            alike = 335 <= (later[0] - last).days <= 395 and difflib.SequenceMatcher(None, old, new).ratio() > 0.6
            if alike or any(on_one_rule(last, d) for d in later):
                starts[new] = sorted(dates + starts.pop(old))
                for d in days:
                    d.name = new if d.name == old else d.name
                break


def covered_years(code: str) -> range:
    """Returns the years for which the package claims a whole list. It warns of the others."""
    source = calendar(code, range(0))
    whole = []
    for year in range(max(FIRST_YEAR, source.start_year), min(LAST_YEAR, source.end_year) + 1):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            calendar(code, range(year, year + 1))
        if not any(w.category is Warning for w in caught):
            whole.append(year)
    return range(whole[0], whole[-1] + 1) if whole else range(0)


def describe(code: str, years: range, has_regions: bool) -> dict[str, object]:
    """Returns what the Go type `calendar` holds."""
    source = calendar(code, years)
    days = days_of(source)
    mark_days_in_lieu(days, days_of(calendar(code, years, observed=False)))
    split_namesakes(days)
    join_renamed(days)
    days += [Day(d, WORKING_DAY, WORKED) for d in sorted(source.weekend_workdays) if d.year in years]

    series: dict[tuple[str, int], set[int]] = defaultdict(set)
    for d in days:
        series[d.name, d.kind].add((d.day - date(1970, 1, 1)).days)
    decreed = {d.day.year for d in days if d.name == DAY_OFF or "Joint Holiday" in d.name}
    return {
        "firstYear": years[0],
        "lastYear": years[-1],
        "lastDecree": max(decreed) if len(decreed) >= 5 and max(decreed) >= 2020 else 0,
        "estimatedYears": sorted({d.day.year for d in days if d.estimated}),
        "hasRegions": has_regions,
        "mainRegion": MAIN_REGION.get(code, ""),
        "holidays": [
            {"name": name, "kind": kind, "gaps": [b - a for a, b in itertools.pairwise([0, *sorted(numbers)])]}
            for (name, kind), numbers in sorted(series.items())
        ],
    }


def main() -> None:
    """Writes the archive, with no time in it, so that the same release gives the same bytes."""
    with zipfile.ZipFile("calendars.zip", "w") as archive:
        archive.comment = f"from holidays {holidays.__version__}".encode()
        for country, regions in sorted(holidays.list_supported_countries(include_aliases=False).items()):
            years = covered_years(country)
            listed = [f"{country}-{r}" for r in regions if country in BY_REGION and r.isupper()]
            for code in [country, *listed] if years and calendar(country, years) else []:
                text = json.dumps(describe(code, years, code == country and bool(regions)), separators=(",", ":"))
                archive.writestr(zipfile.ZipInfo(code), text, zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main()
