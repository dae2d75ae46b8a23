#pragma once

namespace tickroom::detail {

// Call it, on any thread, before a function of Winsock. Returns 0, or Winsock's error code.
//
// Winsock is started once and lasts until the process ends. The last WSACleanup closes every socket of the process, and
// under Wine it also closes those that another thread opens meanwhile, after a WSAStartup of its own.
int StartWinsock();

}  // namespace tickroom::detail
