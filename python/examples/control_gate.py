"""A steward shuts the gate to a platform while the queue for its stair is dense, and opens it again later."""

import warnings

import throng

SHUT_ABOVE = 1.5  # people per m²
OPEN_BELOW = 1.0

SCENE = {
    "duration": 900,
    # A hall, a gate of 3 m, a platform of 6 by 8 m, and a stair head of 1 m.
    "world": {
        "min": [0, 0],
        "max": [30, 8],
        "walls": [[[20, 0], [20, 8]], [[26, 0], [26, 3.5]], [[26, 4.5], [26, 8]]],
    },
    "doors": {"gate": {"line": [[20, 2.5], [20, 5.5]], "open": True}},
    "zones": {"street": {"box": [[29, 0], [30, 8]]}},
    "measures": {"platform": {"box": [[20, 0], [26, 8]]}},
    "crowds": [{"name": "fans", "count": 300, "spawn": {"box": [[0, 0], [19, 8]]}, "walk": {"goal": "street"}}],
}


def evacuate(has_steward: bool) -> None:
    sim = throng.Simulation(SCENE, seed=1)
    closings = 0
    while not sim.has_ended:
        sim.step(50)  # a second
        density = sim.measure("platform")["density"][-1]
        is_open = sim.get("doors.gate.open")
        if has_steward and (density > SHUT_ABOVE if is_open else density < OPEN_BELOW):
            sim.set("doors.gate.open", not is_open)
            closings += is_open
    result = sim.result()
    peak, egress = result["measures"]["platform"]["peak_density"], result["egress_time"]
    print(f"{'steward' if has_steward else 'nobody':8} peak {peak:.2f} /m², out in {egress:.0f} s, {closings} closings")


if __name__ == "__main__":
    # Throng says each time that those behind the shut gate have no way out, which is the point here.
    warnings.filterwarnings("ignore", ".*as long as the doors stay as they are", throng.SceneWarning)
    evacuate(has_steward=False)
    evacuate(has_steward=True)
