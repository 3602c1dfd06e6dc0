"""Lets the built-in model and Helbing's social force empty one room through doors of three widths."""

import argparse
import statistics

import throng

# Each model has the bodies that it was made for.
BUILT_IN: dict[str, object] = {f"crowds.people.{key}": None for key in ("social_force", "radius", "contact")}
MODELS: dict[str, dict[str, object]] = {
    "design": BUILT_IN,
    "measured": BUILT_IN | {"crowds.people.walk.preset": "measured"},
    "social force": {},
}


def simulation(model: str, width: float, seed: int) -> throng.Simulation:
    low, high = 7.5 - width / 2, 7.5 + width / 2
    door = {
        "world.walls": [[[15, 0], [15, low]], [[15, high], [15, 15]]],
        "measures.door.line": [[15, low], [15, high]],
    }
    return throng.Simulation("behaviours/social_force", seed=seed, set=door | MODELS[model], threads=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = range(1, parser.parse_args().seeds + 1)

    throng.load_behaviour("social_force")
    print("model         door, m  flow, 1/s  queue, 1/m²")
    for model in MODELS:
        for width in (1.0, 1.5, 2.0):
            measures = [one["measures"] for one in throng.run_all(simulation(model, width, seed) for seed in seeds)]
            flow = statistics.mean(one["door"]["flow"] for one in measures)
            density = statistics.mean(one["queue"]["density"] for one in measures)
            print(f"{model:13} {width:7.1f} {flow:10.2f} {density:12.2f}")


if __name__ == "__main__":
    main()
