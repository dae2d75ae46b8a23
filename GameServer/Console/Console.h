#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "GameServer/Admin/AdminConsole.h"
#include "GameServer/Console/ConsoleSetup.h"
#include "GameServer/Host/Authenticator.h"

namespace tickroom::detail {

// The page on the admin port, and the routes under /console/api/ that feed it. Those are the page's own, and may change
// with any release. Its threads start with the first request, so a console that nobody opens costs nothing.
class Console final : public AdminConsole {
public:
    explicit Console(ConsoleSetup setup);
    ~Console();

    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    // The login method of the playground's players, and what checks it.
    static const char* LoginMethod();
    std::shared_ptr<Authenticator> MakeAuthenticator() const;

    std::optional<HttpResponse> FindFile(const HttpRequest& request) const override;
    void Answer(const HttpRequest& request, Respond respond) override;

    // After the rooms are saved. The playground's players quit now, and a room that they left empty would close.
    void Stop();

private:
    class Routes;

    const ConsoleSetup setup_;
    const std::string loginSecret_;

    std::mutex mutex_;  // guards these two
    std::unique_ptr<Routes> routes_;
    bool hasStopped_ = false;
};

}  // namespace tickroom::detail
