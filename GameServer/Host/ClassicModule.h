#pragma once

namespace tickroom {

class Server;

// Before Start: makes the server answer the classic packets, and put those who speak them into plaza rooms,
// unless the setting `classic` is off. Link tickroom::Classic.
void AddClassicModule(Server& server);

}  // namespace tickroom
