#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tickroom {

namespace detail {
class Metric;
class MetricTable;
}  // namespace detail

// A game's own numbers on the admin port's /metrics.
//
//     const auto sales = server.Metrics().AddCounter("sales", "Items sold in the shop.", {"item"});
//     sales.Add(1, {"sword"});  // game_sales_total{item="sword"} 1
//
// Counters and gauges are handles: copy them into whatever function needs them. Any thread may call anything.
class GameMetrics {
public:
    // One value for each of the metric's labels, in their order. Any other number of them throws Error.
    using Labels = std::initializer_list<std::string_view>;

    // A number that only grows.
    class Counter {
    public:
        // Throws Error for an amount that is negative or not finite.
        void Add(double amount = 1, Labels labels = {}) const;

    private:
        friend class detail::MetricTable;
        explicit Counter(std::shared_ptr<detail::Metric> metric) : metric_(std::move(metric)) {}

        std::shared_ptr<detail::Metric> metric_;
    };

    // A number that goes up and down. Its functions throw Error for one that is not finite.
    class Gauge {
    public:
        void Set(double value, Labels labels = {}) const;
        void Add(double amount, Labels labels = {}) const;
        // Takes the series off the page, as when what it measures has gone.
        void Remove(Labels labels) const;

    private:
        friend class detail::MetricTable;
        explicit Gauge(std::shared_ptr<detail::Metric> metric) : metric_(std::move(metric)) {}

        std::shared_ptr<detail::Metric> metric_;
    };

    GameMetrics(const GameMetrics&) = delete;
    GameMetrics& operator=(const GameMetrics&) = delete;

    // A counter appears as game_NAME_total, and a gauge as game_NAME. A name or a label has lower-case letters, digits
    // and '_', and begins with a letter. These two throw Error for any other name, and for one that is taken.
    virtual Counter AddCounter(const std::string& name, const std::string& help,
                               std::vector<std::string> labels = {}) = 0;
    virtual Gauge AddGauge(const std::string& name, const std::string& help, std::vector<std::string> labels = {}) = 0;

protected:
    GameMetrics() = default;
    virtual ~GameMetrics() = default;
};

}  // namespace tickroom
