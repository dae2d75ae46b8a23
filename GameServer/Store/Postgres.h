#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ServerCore/Base/Bytes.h"
#include "ServerCore/Base/Clock.h"
#include "ServerCore/Base/Error.h"

struct pg_conn;

namespace tickroom::detail {

// One connection, which is made again when it has been lost. Values never become part of a statement's text, so a
// statement that has values is prepared once, and PostgreSQL need not parse it again. One thread at a time. Every
// failure is an Error, and none shows the password.
class Postgres {
public:
    // How long a statement may take before the connection counts as lost.
    static constexpr std::chrono::seconds kPatience{15};

    using Rows = std::vector<std::vector<std::string>>;

    // A bigint, a text or a bytea, or a bytea[].
    struct Value {
        // NOLINTBEGIN(google-explicit-constructor, misc-explicit-constructor)
        Value(std::uint64_t number);
        Value(std::string_view text) : bytes(text) {}
        Value(const std::string& text) : bytes(text) {}
        Value(const std::vector<std::string_view>& list);
        // NOLINTEND(google-explicit-constructor, misc-explicit-constructor)

        std::string bytes;
    };

    // The function sets up each new connection.
    Postgres(std::string url, std::function<void(Postgres&)> onConnected);

    // Numbers come back as decimal text, and null as nothing.
    Rows Run(const std::string& statement, std::initializer_list<Value> values = {});

    // Within a transaction, for a statement whose rows are not needed. It shares a round trip with the next Run, which
    // throws if this one has failed.
    void RunWithNext(const std::string& statement, std::initializer_list<Value> values = {});

    // If the connection is lost while it commits, it throws although the commit may have been made.
    template <typename Function>
    void InTransaction(const Function& function, const char* begin = "BEGIN") {
        RunWithNext(begin);
        try {
            function();
            Run("COMMIT");
        } catch (...) {
            RollBack();
            throw;
        }
    }

private:
    void Connect();
    void Send(const std::string& statement, std::initializer_list<Value> values);
    const std::string& Prepare(const std::string& statement);
    Rows AwaitResults();
    void Await(TimePoint deadline, bool isWriting);
    void RollBack() noexcept;
    [[noreturn]] void Lose(std::string_view why);

    const std::string url_;
    const std::function<void(Postgres&)> onConnected_;
    std::shared_ptr<pg_conn> connection_;
    // The names under which this connection has prepared statements, by their text.
    std::map<std::string, std::string> preparedNames_;
    // Of the statements that have been sent since results were last read.
    std::size_t unansweredCount_ = 0;
    std::size_t unansweredBytes_ = 0;
    // For a while after a failure to connect, callers get its text and do not each wait for their own.
    std::string lastFailure_;
    TimePoint connectsAt_;
};

}  // namespace tickroom::detail
