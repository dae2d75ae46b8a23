"""Tickroom's ECS against EnTT and plain arrays. A ratio is our time over the peer's, at the size where it is worst."""

from statistics import median

from _suite import median_times_ns, run_google_benchmark, run_suite

SIZES = (1000, 16_000, 1_000_000)
RATIOS = {
    "update_vs_entt_view": ("UpdateTickroom", "UpdateEnttView"),
    "update_vs_entt_group": ("UpdateTickroom", "UpdateEnttGroup"),
    "update_vs_plain_arrays": ("UpdateTickroom", "UpdatePlain"),
    "spawn_despawn_vs_entt": ("SpawnDespawnTickroom", "SpawnDespawnEntt"),
    "deferred_spawn_despawn_vs_entt": ("SpawnDespawnCommands", "SpawnDespawnEntt"),
    "add_remove_vs_entt": ("AddRemoveTickroom", "AddRemoveEntt"),
}
OWN_TIMES = {"update": "UpdateTickroom", "spawn_despawn": "SpawnDespawnTickroom", "add_remove": "AddRemoveTickroom"}


def measure() -> dict[str, float]:
    runs = run_google_benchmark("bench_ecs")
    ns = median_times_ns(runs)
    for size in SIZES:
        if len({run["checksum"] for run in runs if "checksum" in run and run["name"].endswith(f"/{size}")}) != 1:
            raise SystemExit(f"the contenders did not compute the same state for {size} entities")

    figures: dict[str, float] = {}
    for name, (ours, peer) in RATIOS.items():
        by_size = {f"{name}_{size}": ns[f"{ours}/{size}"] / ns[f"{peer}/{size}"] for size in SIZES}
        figures |= {name: max(by_size.values()), **by_size}
    for name, ours in OWN_TIMES.items():
        figures |= {f"{name}_ns_per_entity_{size}": ns[f"{ours}/{size}"] / size for size in SIZES}
    figures["parallel_speedup"] = ns["HeavyFrame/1/real_time"] / ns["HeavyFrame/2/real_time"]
    figures["empty_world_kb"] = median(run["kb"] for run in runs if "kb" in run)
    return figures


if __name__ == "__main__":
    run_suite(__doc__, measure)
