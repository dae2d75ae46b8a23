#include "GameServer/Store/Postgres.h"

#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tickroom::detail {
namespace {

constexpr Duration kRestAfterFailure = std::chrono::milliseconds(500);
constexpr std::string_view kReadOnlyState = "25006";
constexpr int kBinary = 1;
constexpr Oid kByteaType = 17;
constexpr Oid kBigintType = 20;

// So that a long transaction is not held in memory whole.
constexpr std::size_t kMaxUnanswered = 16;
constexpr std::size_t kMaxUnansweredBytes = std::size_t{1024} * 1024;

using PgResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

TimePoint RealNow() {
    return std::chrono::steady_clock::now();
}

void AppendBigEndian(std::string& out, std::uint64_t number, int sizeBytes) {
    for (int shift = 8 * (sizeBytes - 1); shift >= 0; shift -= 8) out += static_cast<char>(number >> shift);
}

std::string_view FirstLine(std::string_view text) {
    return text.substr(0, text.find('\n'));
}

std::string CellOf(const PGresult* result, int row, int column) {
    std::string bytes(PQgetvalue(result, row, column), PQgetlength(result, row, column));
    if (PQftype(result, column) != kBigintType || bytes.empty()) return bytes;
    std::uint64_t number = 0;
    for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
    return std::to_string(number);
}

// libpq's own complaint would quote the URL, password and all.
void RequireWellFormed(const std::string& url) {
    PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
    bool isWellFormed = options && (url.starts_with("postgresql://") || url.starts_with("postgres://"));
    // Where a password has a bare / or @, its pieces are taken for these.
    for (const PQconninfoOption* option = options; option && option->keyword; ++option) {
        const std::string_view key = option->keyword;
        const std::string_view value = option->val ? option->val : "";
        if (key == "port") isWellFormed &= value.find_first_not_of("0123456789,") == std::string_view::npos;
        if (key == "host" || key == "dbname") isWellFormed &= value.find('@') == std::string_view::npos;
    }
    PQconninfoFree(options);
    if (!isWellFormed) {
        throw Error(
            "the setting database must be a URL such as postgresql://user:password@host:5432/name, with %2F for / and "
            "%40 for @ in the password");
    }
}

}  // namespace

Postgres::Value::Value(std::uint64_t number) {
    AppendBigEndian(bytes, number, 8);
}

// Dimensions, whether there are nulls, the type, the length and the first index; then each entry after its size.
Postgres::Value::Value(const std::vector<std::string_view>& list) {
    for (const std::size_t word : std::array<std::size_t, 5>{1, 0, kByteaType, list.size(), 1})
        AppendBigEndian(bytes, word, 4);
    for (const std::string_view entry : list) {
        AppendBigEndian(bytes, entry.size(), 4);
        bytes += entry;
    }
}

Postgres::Postgres(std::string url, std::function<void(Postgres&)> onConnected)
    : url_(std::move(url)), onConnected_(std::move(onConnected)) {
    RequireWellFormed(url_);
}

void Postgres::Connect() {
    if (RealNow() < connectsAt_) throw Error(lastFailure_);
    // What the URL says overrides what comes before it. Each list ends with a null.
    const std::array<const char*, 5> keys{"connect_timeout", "target_session_attrs", "dbname", "client_encoding"};
    const std::array<const char*, 5> values{"3", "read-write", url_.c_str(), "UTF8"};
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1), PQfinish);
    preparedNames_.clear();
    unansweredCount_ = unansweredBytes_ = 0;
    try {
        if (PQstatus(connection_.get()) != CONNECTION_OK || PQsetnonblocking(connection_.get(), 1) != 0 ||
            PQenterPipelineMode(connection_.get()) == 0) {
            Lose(PQerrorMessage(connection_.get()));
        }
        PQsetNoticeProcessor(
            connection_.get(), [](void*, const char*) {}, nullptr);
        onConnected_(*this);
    } catch (const Error& error) {
        connection_.reset();
        lastFailure_ = error.what();
        connectsAt_ = RealNow() + kRestAfterFailure;
        throw;
    }
}

Postgres::Rows Postgres::Run(const std::string& statement, std::initializer_list<Value> values) {
    Send(statement, values);
    return AwaitResults();
}

void Postgres::RunWithNext(const std::string& statement, std::initializer_list<Value> values) {
    Send(statement, values);
    if (unansweredCount_ >= kMaxUnanswered || unansweredBytes_ >= kMaxUnansweredBytes) AwaitResults();
}

void Postgres::Send(const std::string& statement, std::initializer_list<Value> values) {
    if (!connection_) Connect();
    const char* name = values.size() == 0 ? nullptr : Prepare(statement).c_str();
    std::vector<const char*> starts;
    std::vector<int> sizes;
    for (const Value& value : values) {
        starts.push_back(value.bytes.data());
        sizes.push_back(static_cast<int>(value.bytes.size()));
        unansweredBytes_ += value.bytes.size();
    }
    const std::vector<int> formats(values.size(), kBinary);
    PGconn* connection = connection_.get();
    const int isSent =
        name ? PQsendQueryPrepared(connection, name, static_cast<int>(values.size()), starts.data(), sizes.data(),
                                   formats.data(), kBinary)
             : PQsendQueryParams(connection, statement.c_str(), 0, nullptr, nullptr, nullptr, nullptr, kBinary);
    if (isSent == 0) Lose(PQerrorMessage(connection));
    ++unansweredCount_;
}

const std::string& Postgres::Prepare(const std::string& statement) {
    if (const auto known = preparedNames_.find(statement); known != preparedNames_.end()) return known->second;
    const std::string name = fmt::format("tickroom_{}", preparedNames_.size());
    if (PQsendPrepare(connection_.get(), name.c_str(), statement.c_str(), 0, nullptr) == 0)
        Lose(PQerrorMessage(connection_.get()));
    ++unansweredCount_;
    AwaitResults();
    return preparedNames_[statement] = name;
}

// Gives the rows of the last statement that was sent, or throws the first error. It polls, since libpq's waiting calls
// have no deadline, and a server that is cut off never answers.
Postgres::Rows Postgres::AwaitResults() {
    PGconn* connection = connection_.get();
    if (PQpipelineSync(connection) == 0) Lose(PQerrorMessage(connection));
    const TimePoint deadline = RealNow() + kPatience;
    while (PQflush(connection) == 1) Await(deadline, true);
    const auto takeResult = [&] {
        while (PQisBusy(connection) != 0) Await(deadline, false);
        return PgResult(PQgetResult(connection), PQclear);
    };

    // A null ends the results of each statement, and one more result marks the end of the pipeline.
    PgResult result(nullptr, PQclear);
    for (; unansweredCount_ > 0; --unansweredCount_) {
        while (PgResult next = takeResult()) {
            if (!result || PQresultStatus(result.get()) != PGRES_FATAL_ERROR) result = std::move(next);
        }
    }
    unansweredBytes_ = 0;
    if (PQresultStatus(takeResult().get()) != PGRES_PIPELINE_SYNC) Lose(PQerrorMessage(connection));
    if (PQstatus(connection) != CONNECTION_OK) Lose(PQerrorMessage(connection));
    // This host has become a standby. A new connection looks for the one that takes writes.
    const char* code = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
    if (code && code == kReadOnlyState) Lose(PQresultErrorMessage(result.get()));
    if (PQresultStatus(result.get()) != PGRES_TUPLES_OK && PQresultStatus(result.get()) != PGRES_COMMAND_OK)
        throw Error(fmt::format("PostgreSQL: {}", FirstLine(PQresultErrorMessage(result.get()))));

    Rows rows(PQntuples(result.get()));
    for (int row = 0; row < PQntuples(result.get()); ++row) {
        for (int column = 0; column < PQnfields(result.get()); ++column)
            rows[row].push_back(CellOf(result.get(), row, column));
    }
    return rows;
}

void Postgres::Await(TimePoint deadline, bool isWriting) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - RealNow());
    pollfd socket{PQsocket(connection_.get()), static_cast<short>(isWriting ? POLLIN | POLLOUT : POLLIN), 0};
    if (poll(&socket, 1, std::max(static_cast<int>(left.count()), 0)) == 0)
        Lose(fmt::format("no answer in {} s", kPatience.count()));
    if (PQconsumeInput(connection_.get()) == 0) Lose(PQerrorMessage(connection_.get()));
}

void Postgres::RollBack() noexcept {
    try {
        // If a statement that is still unanswered has failed, this throws, and ending the connection rolls back.
        if (connection_) Run("ROLLBACK");
    } catch (...) {
        connection_.reset();
    }
}

void Postgres::Lose(std::string_view why) {
    const std::string text = fmt::format("PostgreSQL: {}", FirstLine(why));
    connection_.reset();
    throw Error(text);
}

}  // namespace tickroom::detail
