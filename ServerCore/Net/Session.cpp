#include "ServerCore/Net/Session.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Prefetch.h"
#include "ServerCore/Net/Connection.h"

namespace tickroom {

Session::Session() = default;
Session::~Session() = default;

bool Session::Send(const SendBuffer& buffer) {
    const bool queued = Enqueue({&buffer, 1});
    Flush();
    return queued;
}

bool Session::Enqueue(std::span<const SendBuffer> buffers) {
    if (!GetConnection().Enqueue(buffers)) return false;
    OnEnqueued(buffers);
    return true;
}

void Session::Flush() {
    GetConnection().Flush();
}

void Session::Prefetch() const {
    detail::Prefetch(connection_.get());
}

void Session::Disconnect(CloseReason reason, std::string detail) {
    GetConnection().RequestClose(reason, std::move(detail));
}

void Session::Abort(CloseReason reason, std::string detail) {
    GetConnection().RequestReset(reason, std::move(detail));
}

void Session::StopReading() {
    GetConnection().StopReading();
}

void Session::MarkLoggedIn() {
    GetConnection().MarkLoggedIn();
}

bool Session::IsConnected() const {
    return connection_ && connection_->IsConnected();
}

std::uint64_t Session::Id() const {
    return GetConnection().Id();
}

const NetAddress& Session::Peer() const {
    return GetConnection().Peer();
}

std::size_t Session::QueuedBytes() const {
    return GetConnection().QueuedBytes();
}

const std::shared_ptr<detail::Budget>& detail::NetAccess::BudgetOf(const Session& session) {
    return session.GetConnection().GetBudget();
}

bool detail::NetAccess::ChargeBytes(Session& session, std::size_t count) {
    return session.GetConnection().ChargeBytes(count);
}

void detail::NetAccess::Evict(Session& session) {
    session.GetConnection().Evict();
}

void detail::NetAccess::NoteActivity(Session& session) {
    session.GetConnection().NoteActivity();
}

Connection& Session::GetConnection() const {
    if (!connection_) throw Error("a session has no connection until its service's factory has returned it");
    return *connection_;
}

}  // namespace tickroom
