"""A physics step against Box2D's, and how its cost grows with ten times the bodies."""

from _suite import median_times_ns, run_google_benchmark, run_suite

LAYOUTS = ("spread", "corridor_x", "corridor_y")


def measure() -> dict[str, float]:
    ns = median_times_ns(run_google_benchmark("bench_physics"))

    def step_ms(engine: str, bodies: int, layout: int) -> float:
        return next(time for name, time in ns.items() if name.startswith(f"{engine}/{bodies}/{layout}/")) / 1e6

    growth = {
        f"growth_10x_{name}": step_ms("Tickroom", 50_000, layout) / step_ms("Tickroom", 5000, layout)
        for layout, name in enumerate(LAYOUTS)
    }
    return {
        "step_vs_box2d": step_ms("Tickroom", 5000, 0) / step_ms("Box2d", 5000, 0),
        "growth_10x": max(growth.values()),
        **growth,
        **{f"step_ms_5000_{name}": step_ms("Tickroom", 5000, layout) for layout, name in enumerate(LAYOUTS)},
        "box2d_step_ms_5000_spread": step_ms("Box2d", 5000, 0),
    }


if __name__ == "__main__":
    run_suite(__doc__, measure)
