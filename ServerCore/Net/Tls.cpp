#include "ServerCore/Net/Tls.h"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Net/Gate.h"
#include "ServerCore/Net/WindowsTrust.h"

namespace tickroom {
namespace {

using Context = std::shared_ptr<SSL_CTX>;
template <typename T, auto kFree>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(kFree), kFree>>;

constexpr std::size_t kMaxPemBytes = std::size_t{16} * 1024 * 1024;

[[noreturn]] void Fail(std::string_view what) {
    const char* cause = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    throw Error(fmt::format("{}: {}", what, cause ? cause : "unknown error"));
}

Context MakeContext(const SSL_METHOD* method) {
    Context context(SSL_CTX_new(method), SSL_CTX_free);
    if (!context) Fail("cannot set up TLS");
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
    SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
    // An idle connection gives back its 34 KB of buffers.
    SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
    return context;
}

// Through our own reader, which knows UTF-8 paths on Windows and files that an editor has saved as UTF-16.
Owned<BIO, BIO_free> OpenPem(const std::string& path) {
    const std::string text = ReadTextFile(path, kMaxPemBytes);
    Owned<BIO, BIO_free> memory(BIO_new(BIO_s_mem()));
    BIO_write(memory.get(), text.data(), static_cast<int>(text.size()));
    BIO_set_mem_eof_return(memory.get(), 0);
    return memory;
}

std::vector<Owned<X509, X509_free>> ReadCertificates(const std::string& path) {
    const auto pem = OpenPem(path);
    std::vector<Owned<X509, X509_free>> certificates;
    while (X509* next = PEM_read_bio_X509(pem.get(), nullptr, nullptr, nullptr)) certificates.emplace_back(next);
    const bool isAtEnd = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
    ERR_clear_error();
    if (certificates.empty()) throw Error(fmt::format("{} holds no PEM certificate", path));
    if (!isAtEnd)
        throw Error(fmt::format("certificate {} of {} is damaged or cut short", certificates.size() + 1, path));
    return certificates;
}

#ifdef _WIN32
ByteList ToDer(X509* certificate) {
    ByteList der(std::max(i2d_X509(certificate, nullptr), 0));
    auto* end = reinterpret_cast<unsigned char*>(der.data());
    if (!der.empty()) i2d_X509(certificate, &end);
    return der;
}

bool IsUnknownRoot(int verdict) {
    return verdict == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT || verdict == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY ||
           verdict == X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE || verdict == X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN ||
           verdict == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT;
}

// OpenSSL calls this with each fault that it finds in a chain. Windows may vouch for a root that OpenSSL does not know.
// Every other check stays OpenSSL's: the name, the dates, the purpose and the strength of the keys.
int AskWindowsAboutUnknownRoots(int isValid, X509_STORE_CTX* check) noexcept {
    if (isValid || !IsUnknownRoot(X509_STORE_CTX_get_error(check))) return isValid;
    std::vector<ByteList> chain{ToDer(X509_STORE_CTX_get0_cert(check))};
    const auto* presented = X509_STORE_CTX_get0_untrusted(check);
    for (int index = 0; index < sk_X509_num(presented); ++index)
        chain.push_back(ToDer(sk_X509_value(presented, index)));
    if (!detail::WindowsTrustsChain(chain)) return 0;
    X509_STORE_CTX_set_error(check, X509_V_OK);
    return 1;
}
#endif

void TrustSystem(SSL_CTX* context) {
    SSL_CTX_set_default_verify_paths(context);
#ifdef _WIN32
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, AskWindowsAboutUnknownRoots);
#endif
    ERR_clear_error();
}

// OpenSSL calls it once a client's hello is whole, and before the costly part of the answer.
int WaitForTurnToShakeHands(SSL* ssl, int* /*alert*/, void* /*argument*/) {
    auto* host = static_cast<detail::FilterHost*>(SSL_get_app_data(ssl));
    return !host || host->MayShakeHands() ? SSL_CLIENT_HELLO_SUCCESS : SSL_CLIENT_HELLO_RETRY;
}

// OpenSSL reads and writes a filter's own lists through this. Its memory BIOs would copy every byte once more, through
// buffers that have left the cache since the connection's last turn.
struct Pipe {
    ConstBytes input;
    ByteList* output = nullptr;

    BIO* Open() {
        static const Owned<BIO_METHOD, BIO_meth_free> kMethod = [] {
            Owned<BIO_METHOD, BIO_meth_free> method(BIO_meth_new(BIO_TYPE_SOURCE_SINK, "filter"));
            if (!method) Fail("cannot set up TLS");
            BIO_meth_set_read_ex(method.get(), Read);
            BIO_meth_set_write_ex(method.get(), Write);
            BIO_meth_set_ctrl(method.get(),
                              [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
            return method;
        }();
        BIO* bio = BIO_new(kMethod.get());
        if (!bio) Fail("cannot begin TLS");
        BIO_set_data(bio, this);
        BIO_set_init(bio, 1);
        return bio;
    }

    static int Read(BIO* bio, char* into, std::size_t room, std::size_t* size) {
        ConstBytes& rest = static_cast<Pipe*>(BIO_get_data(bio))->input;
        *size = std::min(room, rest.size());
        if (*size == 0) {
            BIO_set_retry_read(bio);
            return 0;
        }
        std::memcpy(into, rest.data(), *size);
        rest = rest.subspan(*size);
        return 1;
    }

    // An exception must not pass through OpenSSL's frames. The failure ends the connection.
    static int Write(BIO* bio, const char* bytes, std::size_t size, std::size_t* written) noexcept {
        try {
            Append(*static_cast<Pipe*>(BIO_get_data(bio))->output, AsBytes(std::string_view(bytes, size)));
        } catch (const std::bad_alloc&) {
            BIO_clear_retry_flags(bio);
            return 0;
        }
        *written = size;
        return 1;
    }
};

class TlsFilter final : public StreamFilter {
public:
    // A server has no host.
    TlsFilter(SSL_CTX* context, const std::string* host) : ssl_(SSL_new(context)) {
        if (!ssl_) Fail("cannot begin TLS");
        BIO* bio = pipe_.Open();
        SSL_set_bio(ssl_.get(), bio, bio);
        if (!host) {
            SSL_set_accept_state(ssl_.get());
            return;
        }
        SSL_set_connect_state(ssl_.get());
        if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host->c_str()) == 1) return;
        if (X509_VERIFY_PARAM_set1_host(SSL_get0_param(ssl_.get()), host->c_str(), 0) != 1 ||
            SSL_set_tlsext_host_name(ssl_.get(), host->c_str()) != 1)
            Fail("a bad host name");
    }

    void AttachTo(detail::FilterHost& host) override {
        host_ = &host;
        SSL_set_app_data(ssl_.get(), host_);
        SSL_set_msg_callback(ssl_.get(), CountFrames);
        SSL_set_msg_callback_arg(ssl_.get(), &unchargedFrames_);
    }

    void Begin(ByteList& wire) override {
        pipe_ = {.output = &wire};
        SSL_do_handshake(ssl_.get());
    }

    void Decode(ConstBytes bytes, ByteList& plain, ByteList& wire) override {
        if (ERR_peek_error() != 0) ERR_clear_error();
        if (!unread_.empty()) Append(unread_, bytes);
        pipe_ = {unread_.empty() ? bytes : ConstBytes(unread_), &wire};
        const int error = ReadRecords(plain);
        unread_ = ByteList(pipe_.input.begin(), pipe_.input.end());
        if (host_) host_->ChargeFrames(std::exchange(unchargedFrames_, 0));
        hasEnded_ = error == SSL_ERROR_ZERO_RETURN;
        if (hasEnded_ || error == SSL_ERROR_WANT_READ) return;
        // A client that is waiting for our answer to its hello has little more to say.
        if (error == SSL_ERROR_WANT_CLIENT_HELLO_CB && unread_.size() < 2 * kRecordBytes) return;
        hasFailed_ = true;
        if (const long verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
            throw Error(
                fmt::format("the server's certificate is not trusted: {}", X509_verify_cert_error_string(verdict)));
        }
        Fail("TLS");
    }

    bool HasEnded() const override { return hasEnded_; }
    bool CanEncode() const override { return !hasFailed_ && SSL_is_init_finished(ssl_.get()); }

    void Encode(ConstBytes plain, ByteList& wire) override {
        pipe_ = {.output = &wire};
        if (SSL_write(ssl_.get(), plain.data(), static_cast<int>(plain.size())) <= 0) Fail("TLS");
    }

    void Finish(ByteList& wire) override {
        pipe_ = {.output = &wire};
        if (CanEncode()) SSL_shutdown(ssl_.get());
    }

private:
    static constexpr std::size_t kRecordBytes = 16'384;

    // Returns why it has stopped, as SSL_get_error does. Each read takes a whole record, so when the input is used up,
    // another could only say so.
    int ReadRecords(ByteList& plain) {
        std::array<std::byte, kRecordBytes> record;
        do {
            const int result = SSL_read(ssl_.get(), record.data(), static_cast<int>(record.size()));
            if (result <= 0) return SSL_get_error(ssl_.get(), result);
            Append(plain, ConstBytes(record).first(result));
        } while (!pipe_.input.empty());
        return SSL_ERROR_WANT_READ;
    }

    // OpenSSL calls it for each record and each message. A peer may ask for new keys at any time, which costs far more
    // than a record.
    static void CountFrames(int isSent, int /*version*/, int type, const void* /*bytes*/, std::size_t /*size*/,
                            SSL* /*ssl*/, void* count) {
        constexpr std::size_t kFramesForAHandshakeMessage = 32;
        if (isSent != 0) return;
        if (type == SSL3_RT_HEADER) *static_cast<std::size_t*>(count) += 1;
        if (type == SSL3_RT_HANDSHAKE) *static_cast<std::size_t*>(count) += kFramesForAHandshakeMessage;
    }

    detail::FilterHost* host_ = nullptr;
    std::size_t unchargedFrames_ = 0;
    Pipe pipe_;
    // What came behind a hello that waits for its turn.
    ByteList unread_;
    Owned<SSL, SSL_free> ssl_;
    bool hasEnded_ = false;
    bool hasFailed_ = false;
};

// TLS opens with 16 03 0x. As a frame, that would be a first packet of exactly 790 bytes with an id of the game's own.
class OptionalTlsFilter final : public StreamFilter {
public:
    explicit OptionalTlsFilter(Context context) : context_(std::move(context)) {}

    void AttachTo(detail::FilterHost& host) override { host_ = &host; }

    void Decode(ConstBytes bytes, ByteList& plain, ByteList& wire) override {
        if (context_) {
            Append(opening_, bytes);
            if (opening_.size() < 3) return;
            if (opening_[0] == std::byte{0x16} && opening_[1] == std::byte{3} && opening_[2] <= std::byte{4}) {
                tls_ = std::make_unique<TlsFilter>(context_.get(), nullptr);
                if (host_) tls_->AttachTo(*host_);
            }
            context_.reset();
            Decode(std::exchange(opening_, {}), plain, wire);
        } else {
            tls_ ? tls_->Decode(bytes, plain, wire) : Append(plain, bytes);
        }
    }

    bool HasEnded() const override { return tls_ && tls_->HasEnded(); }
    bool CanEncode() const override { return tls_ ? tls_->CanEncode() : !context_; }
    void Encode(ConstBytes plain, ByteList& wire) override { tls_ ? tls_->Encode(plain, wire) : Append(wire, plain); }
    void Finish(ByteList& wire) override {
        if (tls_) tls_->Finish(wire);
    }

private:
    Context context_;  // Until it is decided.
    detail::FilterHost* host_ = nullptr;
    ByteList opening_;
    std::unique_ptr<TlsFilter> tls_;
};

}  // namespace

FilterFactory MakeTlsServer(const TlsServerOptions& options) {
    const Context context = MakeContext(TLS_server_method());
    SSL_CTX_set_client_hello_cb(context.get(), WaitForTurnToShakeHands, nullptr);
    const auto chain = ReadCertificates(options.certificateFile);
    if (SSL_CTX_use_certificate(context.get(), chain[0].get()) != 1)
        Fail(fmt::format("cannot use {}", options.certificateFile));
    for (std::size_t index = 1; index < chain.size(); ++index)
        SSL_CTX_add1_chain_cert(context.get(), chain[index].get());

    // Without a callback it would ask the terminal for a passphrase.
    const Owned<EVP_PKEY, EVP_PKEY_free> key(PEM_read_bio_PrivateKey(
        OpenPem(options.keyFile).get(), nullptr, [](char*, int, int, void*) { return -1; }, nullptr));
    if (!key) Fail(fmt::format("{} holds no PEM key without a passphrase", options.keyFile));
    if (SSL_CTX_use_PrivateKey(context.get(), key.get()) != 1 || SSL_CTX_check_private_key(context.get()) != 1) {
        Fail(fmt::format("{} is not the key of {}", options.keyFile, options.certificateFile));
    }
    if (options.isOptional) return [context] { return std::make_unique<OptionalTlsFilter>(context); };
    return [context] { return std::make_unique<TlsFilter>(context.get(), nullptr); };
}

FilterFactory MakeTlsClient(const TlsClientOptions& options) {
    const Context context = MakeContext(TLS_client_method());
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    if (options.authorityFile.empty()) {
        TrustSystem(context.get());
    } else {
        for (const auto& certificate : ReadCertificates(options.authorityFile))
            X509_STORE_add_cert(SSL_CTX_get_cert_store(context.get()), certificate.get());
    }
    // An empty name would turn the check off.
    if (options.host.empty()) throw Error("TLS needs the server's name");
    const bool isBracketed = options.host.starts_with('[') && options.host.ends_with(']');
    return [context, host = isBracketed ? options.host.substr(1, options.host.size() - 2) : options.host] {
        return std::make_unique<TlsFilter>(context.get(), &host);
    };
}

}  // namespace tickroom
