"""Write the synthetic example tables. No row describes a real house or a real food.

Usage: python3 generate.py [FOLDER]
"""

import csv
import math
import random
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

Row = dict[str, object]

PRICE_OF_A_SQUARE_METRE = {"centre": 3400, "harbour": 2900, "hills": 2500, "old town": 2700, "suburb": 1900}
CONDITION_FACTOR = {"poor": 0.8, "fair": 0.95, "good": 1.05, "new": 1.2}
REMARK_WORDS = [
    "bright",
    "quiet",
    "near",
    "school",
    "park",
    "needs",
    "paint",
    "view",
    "corner",
    "cellar",
    "shed",
]
ANIMALS = {"cat": (2.2, 38, 0.5), "rat": (0.4, 24, 0.85), "squirrel": (0.5, 25, 0.1)}
LOG_ODDS_OF_EDIBLE = {"almond": -0.5, "earthy": 1.0, "foul": -4.0, "fruity": 2.5, "none": 0.5, "sour": -1.0}


def houses(rng: random.Random, count: int) -> Iterator[Row]:
    """Price is area times the district's rate, adjusted for age, condition and garden, with 8% noise."""
    for number in range(1, count + 1):
        district = rng.choice(list(PRICE_OF_A_SQUARE_METRE))
        condition = rng.choice(list(CONDITION_FACTOR))
        area = round(rng.lognormvariate(4.6, 0.35), 1)
        built = rng.randint(1890, 2024)
        garden = rng.random() < (0.2 if district == "centre" else 0.6)
        charm = 1 + 0.25 * ((built - 1965) / 70) ** 2
        price = PRICE_OF_A_SQUARE_METRE[district] * 100 * (area / 100) ** 0.85 * charm
        price = price * CONDITION_FACTOR[condition] + 25000 * garden
        yield {
            "id": f"H{number:04}",
            "listed": date(2025, 1, 1) + timedelta(rng.randrange(365)),
            "district": district,
            "area": area,
            "rooms": max(1, round(area / 28 + rng.gauss(0, 0.7))),
            "built": built if rng.random() > 0.04 else "",
            "condition": condition if rng.random() > 0.06 else "",
            "garden": "yes" if garden else "no",
            "house number": rng.randint(1, 180),
            "remarks": " ".join(rng.sample(REMARK_WORDS, 5)),
            "price": int(round(price * rng.lognormvariate(0, 0.08), -2)),
        }


def smells(rng: random.Random, count: int) -> Iterator[Row]:
    """A stronger smell is a surer sign either way, old finds spoil, and colour says nothing."""
    for _ in range(count):
        smell = rng.choice(list(LOG_ODDS_OF_EDIBLE))
        strength = 0 if smell == "none" else rng.randint(1, 10)
        days_old = round(rng.expovariate(1 / 3), 1)
        log_odds = LOG_ODDS_OF_EDIBLE[smell] * (0.5 + strength / 6) + 1 - 0.4 * days_old
        yield {
            "smell": smell,
            "strength": strength,
            "days old": days_old,
            "colour": rng.choice(["brown", "green", "red", "white"]),
            "edible": "yes" if rng.random() < 1 / (1 + math.exp(-log_odds)) else "no",
        }


def animals(rng: random.Random, count: int) -> Iterator[Row]:
    """What a sensor at a cat flap sees. Large rats overlap with kittens and squirrels."""
    for _ in range(count):
        animal = rng.choices(list(ANIMALS), [5, 3, 2])[0]
        kilograms, length, night_share = ANIMALS[animal]
        size = rng.gauss(0, 0.6 if animal == "cat" else 0.4)
        yield {
            "kg": round(kilograms * math.exp(size), 2),
            "length": round(length * math.exp(size / 3 + rng.gauss(0, 0.2))),
            "night": "yes" if rng.random() < night_share else "no",
            "animal": animal,
        }


def parabola(rng: random.Random, count: int) -> Iterator[Row]:
    """y is x squared, with noise."""
    for _ in range(count):
        x = round(rng.uniform(-3, 3), 2)
        yield {"x": x, "y": round(x * x + rng.gauss(0, 1), 2)}


def tempo(rng: random.Random, count: int) -> Iterator[Row]:
    """A shop's music is slow at opening, and peaks at lunch and again after work."""
    for _ in range(count):
        hour = round(rng.uniform(8, 21), 2)
        rushes = 25 * math.exp(-(((hour - 12.5) / 1.5) ** 2)) + 40 * math.exp(-(((hour - 18) / 1.8) ** 2))
        yield {"hour": hour, "tempo": round(80 + rushes + rng.gauss(0, 6))}


def wind(rng: random.Random, count: int) -> Iterator[Row]:
    """The wind on a hill rises and falls through a day, under heavy gusts."""
    for _ in range(count):
        hour = round(rng.uniform(0, 24), 1)
        yield {"hour": hour, "speed": round(14 - 5 * math.sin(hour * math.pi / 12) + rng.gauss(0, 2.5), 1)}


def line(rng: random.Random, count: int) -> Iterator[Row]:
    """y is 0.5 x - 0.3, with noise of 0.2."""
    for _ in range(count):
        x = round(rng.uniform(-1, 1), 2)
        yield {"x": x, "y": round(0.5 * x - 0.3 + rng.gauss(0, 0.2), 2)}


def write(path: Path, rows: list[Row]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    write(folder / "houses.csv", list(houses(random.Random(1), 1500)))
    write(folder / "smells.csv", list(smells(random.Random(2), 800)))
    write(folder / "animals.csv", list(animals(random.Random(3), 1200)))
    write(folder / "parabola.csv", list(parabola(random.Random(4), 28)))
    write(folder / "tempo.csv", list(tempo(random.Random(5), 150)))
    write(folder / "wind.csv", list(wind(random.Random(6), 300)))
    write(folder / "line.csv", list(line(random.Random(7), 20)))
