#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

// The cryptography that logins and lanes need, from libsodium. Any thread.

namespace tickroom::detail {

class LaneCipher;

// Where a server gets its ids, seeds and tokens. A simulation puts a seeded one in its place, so that a run repeats.
class RandomSource {
public:
    virtual ~RandomSource() = default;
    virtual std::uint64_t Next() = 0;
};

// The system's own, which cannot be guessed.
class SecureRandom final : public RandomSource {
public:
    std::uint64_t Next() override;
};

// 256 random bits, in hexadecimal.
std::string MakeToken(RandomSource& random);

std::string Sha256(std::string_view bytes);
std::string HmacSha256(std::string_view key, std::string_view bytes);
// In a time that does not depend on where they differ.
bool AreEqualSecrets(std::string_view left, std::string_view right);
// Without padding. Decoding gives nothing for any other text.
std::string EncodeBase64Url(std::string_view bytes);
std::optional<std::string> DecodeBase64Url(const std::string& text);

// Argon2id. The result names its own costs and salt, so they can change without a migration.
std::string HashPassword(const std::string& password);
bool IsPasswordOf(const std::string& password, const std::string& hash);

// It has no state, so all threads can share it.
std::unique_ptr<LaneCipher> MakeServersLaneCipher();

// The file's one line, without the space around it. Throws Error if it has fewer than 32 bytes.
std::string ReadSecretFile(const std::string& path);

}  // namespace tickroom::detail
