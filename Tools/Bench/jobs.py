"""A JobQueue's time per job against an Asio strand's, and the cost of a timer as more are pending."""

from _suite import median_times_ns, run_google_benchmark, run_suite


def measure() -> dict[str, float]:
    runs = run_google_benchmark("bench_jobs")
    operations = {run["name"]: run["operations"] for run in runs}
    ns = {"/".join(name.split("/")[:2]): time / operations[name] for name, time in median_times_ns(runs).items()}
    ratios = {
        f"jobs_vs_asio_strand_{count}_producers": ns[f"Queue/{count}"] / ns[f"Strand/{count}"] for count in (1, 2)
    }
    return {
        "jobs_vs_asio_strand": max(ratios.values()),
        **ratios,
        **{f"job_ns_{count}_producers": ns[f"Queue/{count}"] for count in (1, 2)},
        **{f"strand_ns_{count}_producers": ns[f"Strand/{count}"] for count in (1, 2)},
        **{f"timer_add_cancel_ns_{count}": ns[f"Timers/{count}"] for count in (1000, 100_000, 1_000_000)},
        "timer_growth_1000x": ns["Timers/1000000"] / ns["Timers/1000"],
    }


if __name__ == "__main__":
    run_suite(__doc__, measure)
