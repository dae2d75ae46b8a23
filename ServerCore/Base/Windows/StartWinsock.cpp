#include "ServerCore/Base/Windows/StartWinsock.h"

#include <winsock2.h>

namespace tickroom::detail {

int StartWinsock() {
    static const int kError = [] {
        WSADATA unused;
        return WSAStartup(MAKEWORD(2, 2), &unused);
    }();
    return kError;
}

}  // namespace tickroom::detail
