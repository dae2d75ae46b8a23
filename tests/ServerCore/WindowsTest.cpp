#include <winsock2.h>
// After winsock2.h, or it would bring the older winsock.h.
#include <windows.h>
// After windows.h, and before OpenSSL, which undefines some of their names.
#include <aclapi.h>
#include <wincrypt.h>

#include <gtest/gtest.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "GameServer/Store/SqliteStore.h"
#include "ServerCore/Base/ConsoleLogger.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/NetAddress.h"
#include "ServerCore/Base/StopSignal.h"
#include "ServerCore/Base/Text.h"
#include "ServerCore/Io/IocpCore.h"
#include "ServerCore/Net/Tls.h"
#include "tests/GameServer/TemporaryFolder.h"

// What needs Windows' own calls to provoke or to see.

namespace tickroom::test {
namespace {

bool IsWine() {
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
}

HWND HiddenWindow() {
    for (HWND window = nullptr; (window = FindWindowExW(nullptr, window, L"TickroomStopSignal", nullptr));) {
        DWORD process = 0;
        GetWindowThreadProcessId(window, &process);
        if (process == GetCurrentProcessId()) return window;
    }
    return nullptr;
}

// One test, since the window answers no more once the session has ended.
TEST(Windows, ALogOffOrAShutdownAsksForAStopAndWaitsForIt) {
    const StopSignal stop;
    HWND window = HiddenWindow();
    ASSERT_NE(window, nullptr);

    EXPECT_TRUE(SendMessageW(window, WM_QUERYENDSESSION, 0, 0));
    SendMessageW(window, WM_ENDSESSION, FALSE, 0);
    EXPECT_FALSE(stop.WaitFor({})) << "the user cancelled that shutdown";

    SendMessageW(window, WM_CLOSE, 0, 0);
    EXPECT_TRUE(stop.WaitFor({}));

    SendNotifyMessageW(window, WM_ENDSESSION, TRUE, 0);
    EXPECT_TRUE(stop.WaitFor(std::chrono::seconds(60)));
    EXPECT_FALSE(SendMessageTimeoutW(window, WM_NULL, 0, 0, SMTO_NORMAL, 50, nullptr))
        << "it would let the process end";
}

// CTest gives each test a process of its own, in which nothing else has started Winsock.
bool IsWinsockStarted() {
    const SOCKET opened = socket(AF_INET, SOCK_DGRAM, 0);
    return opened != INVALID_SOCKET && closesocket(opened) == 0;
}

TEST(Windows, WinsockStaysStartedAfterALookUp) {
    EXPECT_TRUE(NetAddress::Resolve("localhost", 1).IsLoopback());
    EXPECT_TRUE(IsWinsockStarted());
}

TEST(Windows, WinsockStaysStartedAfterANetworkHasEnded) {
    CreateIocpCore().reset();
    EXPECT_TRUE(IsWinsockStarted());
}

TEST(Windows, TheLogSetsTheConsoleToUtf8) {
    constexpr UINT kWestern = 850;
    if (GetConsoleOutputCP() == 0) {
        FreeConsole();
        ASSERT_TRUE(AllocConsole());
    }
    const UINT original = GetConsoleOutputCP();
    ASSERT_TRUE(SetConsoleOutputCP(kWestern));
    const ConsoleLogger log(LogLevel::Off);
    EXPECT_EQ(GetConsoleOutputCP(), UINT{CP_UTF8});
    SetConsoleOutputCP(original);
}

TEST(Windows, ASystemErrorInTheLocalCodePageComesOutAsUtf8) {
    try {
        // Two letters in code page 1252, one in 949, and not UTF-8.
        throw std::system_error(ERROR_ACCESS_DENIED, std::system_category(), "\xC7\xD1");
    } catch (...) {
        EXPECT_TRUE(IsUtf8(CurrentExceptionText()));
    }
}

bool OtherUsersHaveAccess(const std::filesystem::path& path) {
    PACL rules = nullptr;
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    EXPECT_EQ(GetNamedSecurityInfoW(path.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &rules,
                                    nullptr, &descriptor),
              DWORD{ERROR_SUCCESS});
    bool haveAccess = !rules;
    void* rule = nullptr;
    for (DWORD index = 0; rules && GetAce(rules, index, &rule); ++index) {
        PSID who = &static_cast<ACCESS_ALLOWED_ACE*>(rule)->SidStart;
        for (const WELL_KNOWN_SID_TYPE group : {WinWorldSid, WinBuiltinUsersSid, WinAuthenticatedUserSid}) {
            if (IsWellKnownSid(who, group)) haveAccess = true;
        }
    }
    LocalFree(descriptor);
    return haveAccess;
}

TEST(Windows, TheStoreAndItsLogAreForTheirOwnerAlone) {
    const TemporaryFolder folder;
    // Real Windows keeps each user's temporary folder private, so only under Wine is there a difference to see.
    WriteWholeFile(folder.File("plain"), "");
    EXPECT_EQ(OtherUsersHaveAccess(folder.Path() / "plain"), IsWine());

    const std::unique_ptr<Store> store = OpenSqliteStore(folder.Path() / "store");
    EXPECT_FALSE(OtherUsersHaveAccess(folder.Path() / "store"));
    EXPECT_FALSE(OtherUsersHaveAccess(folder.Path() / "store-wal"));
}

// A certificate with a new key. Without an issuer it signs itself.
struct Certified {
    Certified(const char* name, int extension, const char* value, const Certified* issuer, long lifeSeconds = 3600) {
        X509* made = certificate.get();
        X509_set_version(made, X509_VERSION_3);
        ASN1_INTEGER_set(X509_get_serialNumber(made), 1);
        X509_gmtime_adj(X509_getm_notBefore(made), -3600);
        X509_gmtime_adj(X509_getm_notAfter(made), lifeSeconds);
        X509_set_pubkey(made, key.get());
        X509_NAME* subject = X509_NAME_new();
        X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC, reinterpret_cast<const BYTE*>(name), -1, -1, 0);
        X509_set_subject_name(made, subject);
        X509_set_issuer_name(made, issuer ? X509_get_subject_name(issuer->certificate.get()) : subject);
        X509_NAME_free(subject);
        X509_EXTENSION* added = X509V3_EXT_conf_nid(nullptr, nullptr, extension, value);
        X509_add_ext(made, added, -1);
        X509_EXTENSION_free(added);
        X509_sign(made, (issuer ? issuer : this)->key.get(), EVP_sha256());
    }

    std::shared_ptr<EVP_PKEY> key{EVP_RSA_gen(2048), EVP_PKEY_free};
    std::shared_ptr<X509> certificate{X509_new(), X509_free};
};

// One PEM file with the server's key, its certificate and the intermediate one.
FilterFactory ServerWith(const Certified& server, const Certified& intermediate, const std::string& path) {
    const std::shared_ptr<BIO> pem(BIO_new(BIO_s_mem()), BIO_free);
    PEM_write_bio_PrivateKey(pem.get(), server.key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    PEM_write_bio_X509(pem.get(), server.certificate.get());
    PEM_write_bio_X509(pem.get(), intermediate.certificate.get());
    char* text = nullptr;
    const long size = BIO_get_mem_data(pem.get(), &text);
    WriteWholeFile(path, std::string_view(text, size));
    return MakeTlsServer({path, path});
}

// Why the handshake failed, or nothing.
std::string ShakeHands(const FilterFactory& makeClient, const FilterFactory& makeServer) {
    const auto client = makeClient();
    const auto server = makeServer();
    ByteList toServer;
    ByteList toClient;
    ByteList plain;
    try {
        for (client->Begin(toServer); !toServer.empty();) {
            server->Decode(std::exchange(toServer, {}), plain, toClient);
            if (!toClient.empty()) client->Decode(std::exchange(toClient, {}), plain, toServer);
        }
    } catch (const Error& error) {
        return error.what();
    }
    return client->CanEncode() ? "" : "it stalled";
}

// Among the machine's trusted roots for as long as it lives.
class InstalledRoot {
public:
    explicit InstalledRoot(const Certified& root) {
        unsigned char* der = nullptr;
        const int size = i2d_X509(root.certificate.get(), &der);
        EXPECT_TRUE(
            CertAddEncodedCertificateToStore(store_, X509_ASN_ENCODING, der, size, CERT_STORE_ADD_ALWAYS, &added_));
        EXPECT_TRUE(CertControlStore(store_, 0, CERT_STORE_CTRL_COMMIT, nullptr));
        OPENSSL_free(der);
    }
    ~InstalledRoot() {
        CertDeleteCertificateFromStore(added_);
        CertCloseStore(store_, 0);
    }

private:
    HCERTSTORE store_ = CertOpenStore(CERT_STORE_PROV_SYSTEM_W, 0, 0, CERT_SYSTEM_STORE_LOCAL_MACHINE, L"Root");
    PCCERT_CONTEXT added_ = nullptr;
};

TEST(Windows, TlsTrustsARootThatWindowsGetsLaterAndStillChecksTheRest) {
    if (!IsWine()) GTEST_SKIP() << "on real Windows, this would change which authorities the user trusts";
    const TemporaryFolder folder;
    const Certified root("test root", NID_basic_constraints, "critical,CA:TRUE", nullptr);
    const Certified intermediate("test intermediate", NID_basic_constraints, "critical,CA:TRUE", &root);
    const Certified leaf("test server", NID_subject_alt_name, "DNS:localhost,IP:127.0.0.1", &intermediate);
    const FilterFactory server = ServerWith(leaf, intermediate, folder.File("server.pem"));
    const Certified otherRoot("other root", NID_basic_constraints, "critical,CA:TRUE", nullptr);
    const Certified impostor("test server", NID_subject_alt_name, "DNS:localhost", &otherRoot);

    const FilterFactory byName = MakeTlsClient({"localhost"});
    const InstalledRoot installed(root);
    EXPECT_EQ(ShakeHands(byName, server), "");
    EXPECT_EQ(ShakeHands(MakeTlsClient({"127.0.0.1"}), server), "");
    EXPECT_TRUE(ShakeHands(MakeTlsClient({"elsewhere.test"}), server).ends_with("hostname mismatch"));
    EXPECT_TRUE(ShakeHands(MakeTlsClient({"127.0.0.2"}), server).ends_with("IP address mismatch"));
    const Certified expired("test server", NID_subject_alt_name, "DNS:localhost", &intermediate, -60);
    EXPECT_NE(ShakeHands(byName, ServerWith(expired, intermediate, folder.File("expired.pem"))), "");
    const Certified notAnAuthority("test client", NID_basic_constraints, "critical,CA:FALSE", &root);
    const Certified forged("test server", NID_subject_alt_name, "DNS:localhost", &notAnAuthority);
    EXPECT_NE(ShakeHands(byName, ServerWith(forged, notAnAuthority, folder.File("forged.pem"))), "");
    EXPECT_TRUE(ShakeHands(byName, ServerWith(impostor, otherRoot, folder.File("impostor.pem")))
                    .starts_with("the server's certificate is not trusted"));
}

}  // namespace
}  // namespace tickroom::test
