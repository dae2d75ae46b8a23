#include "GameServer/Login/Secrets.h"

#include <fmt/format.h>
#include <sodium.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "Protocol/DatagramSeal.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"

namespace tickroom::detail {
namespace {

// OWASP's advice for Argon2id.
constexpr unsigned kPasses = 2;
constexpr std::size_t kMemoryBytes = std::size_t{19} * 1024 * 1024;

void RequireSodium() {
    if (sodium_init() < 0) throw Error("libsodium cannot start");
}

const unsigned char* Raw(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* Writable(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
}

const unsigned char* Unsigned(const std::byte* bytes) {
    return reinterpret_cast<const unsigned char*>(bytes);
}

class SodiumLaneCipher final : public LaneCipher {
public:
    void Seal(const Context& context, ConstBytes message, std::byte* sealed) override {
        crypto_aead_chacha20poly1305_ietf_encrypt(reinterpret_cast<unsigned char*>(sealed), nullptr,
                                                  Unsigned(message.data()), message.size(),
                                                  Unsigned(context.header.data()), context.header.size(), nullptr,
                                                  Unsigned(context.nonce.data()), Unsigned(context.key.data()));
    }

    bool Open(const Context& context, ConstBytes sealed, std::byte* message) override {
        return crypto_aead_chacha20poly1305_ietf_decrypt(
                   reinterpret_cast<unsigned char*>(message), nullptr, nullptr, Unsigned(sealed.data()), sealed.size(),
                   Unsigned(context.header.data()), context.header.size(), Unsigned(context.nonce.data()),
                   Unsigned(context.key.data())) == 0;
    }
};

}  // namespace

std::uint64_t SecureRandom::Next() {
    RequireSodium();
    std::uint64_t bits = 0;
    randombytes_buf(&bits, sizeof(bits));
    return bits;
}

std::string MakeToken(RandomSource& random) {
    std::string token;
    for (int word = 0; word < 4; ++word) token += fmt::format("{:016x}", random.Next());
    return token;
}

std::string Sha256(std::string_view bytes) {
    std::string digest(crypto_hash_sha256_BYTES, '\0');
    crypto_hash_sha256(Writable(digest), Raw(bytes), bytes.size());
    return digest;
}

std::string HmacSha256(std::string_view key, std::string_view bytes) {
    std::string digest(crypto_auth_hmacsha256_BYTES, '\0');
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, Raw(key), key.size());
    crypto_auth_hmacsha256_update(&state, Raw(bytes), bytes.size());
    crypto_auth_hmacsha256_final(&state, Writable(digest));
    return digest;
}

bool AreEqualSecrets(std::string_view left, std::string_view right) {
    return left.size() == right.size() && sodium_memcmp(left.data(), right.data(), left.size()) == 0;
}

std::string EncodeBase64Url(std::string_view bytes) {
    std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_URLSAFE_NO_PADDING), '\0');
    sodium_bin2base64(text.data(), text.size(), Raw(bytes), bytes.size(), sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    text.pop_back();
    return text;
}

std::optional<std::string> DecodeBase64Url(const std::string& text) {
    std::string bytes(text.size(), '\0');
    std::size_t sizeBytes = 0;
    const int result = sodium_base642bin(Writable(bytes), bytes.size(), text.data(), text.size(), nullptr, &sizeBytes,
                                         nullptr, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    return result == 0 ? std::optional(bytes.substr(0, sizeBytes)) : std::nullopt;
}

std::string HashPassword(const std::string& password) {
    RequireSodium();
    char hash[crypto_pwhash_argon2id_STRBYTES];
    if (crypto_pwhash_argon2id_str(hash, password.data(), password.size(), kPasses, kMemoryBytes) != 0)
        throw Error("no memory to hash a password");
    return hash;
}

bool IsPasswordOf(const std::string& password, const std::string& hash) {
    RequireSodium();
    return crypto_pwhash_argon2id_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

std::unique_ptr<LaneCipher> MakeServersLaneCipher() {
    RequireSodium();
    return std::make_unique<SodiumLaneCipher>();
}

std::string ReadSecretFile(const std::string& path) {
    std::string secret = ReadTextFile(path, 65'536);
    secret.erase(secret.find_last_not_of(" \t\r\n") + 1);
    secret.erase(0, secret.find_first_not_of(" \t\r\n"));
    if (secret.size() < 32)
        throw Error(
            fmt::format("{} must hold a secret of at least 32 bytes, such as from: openssl rand -hex 32", path));
    return secret;
}

}  // namespace tickroom::detail
