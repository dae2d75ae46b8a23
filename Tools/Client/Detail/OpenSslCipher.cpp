#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>

#include "ServerCore/Base/Error.h"
#include "Tools/Client/LaneCarrier.h"

namespace tickroom::detail {
namespace {

class OpenSslCipher final : public LaneCipher {
public:
    OpenSslCipher() {
        if (!state_ || EVP_CipherInit_ex(state_.get(), EVP_chacha20_poly1305(), nullptr, nullptr, nullptr, 1) != 1)
            throw Error("OpenSSL has no ChaCha20-Poly1305");
    }

    void Seal(const Context& context, ConstBytes message, std::byte* sealed) override {
        Run(context, Direction::Sealing, message, sealed);
        Finish();
        EVP_CIPHER_CTX_ctrl(state_.get(), EVP_CTRL_AEAD_GET_TAG, kTagBytes, sealed + message.size());
    }

    bool Open(const Context& context, ConstBytes sealed, std::byte* message) override {
        Run(context, Direction::Opening, sealed.first(sealed.size() - kTagBytes), message);
        std::array<std::byte, kTagBytes> tag{};
        std::ranges::copy(sealed.last(kTagBytes), tag.begin());
        EVP_CIPHER_CTX_ctrl(state_.get(), EVP_CTRL_AEAD_SET_TAG, kTagBytes, tag.data());
        return Finish();
    }

private:
    // The numbers are OpenSSL's.
    enum class Direction { Opening = 0, Sealing = 1 };

    static const unsigned char* Unsigned(ConstBytes bytes) {
        return reinterpret_cast<const unsigned char*>(bytes.data());
    }

    void Run(const Context& context, Direction direction, ConstBytes input, std::byte* output) {
        int written = 0;
        EVP_CipherInit_ex(state_.get(), nullptr, nullptr, Unsigned(context.key), Unsigned(context.nonce),
                          static_cast<int>(direction));
        EVP_CipherUpdate(state_.get(), nullptr, &written, Unsigned(context.header),
                         static_cast<int>(context.header.size()));
        EVP_CipherUpdate(state_.get(), reinterpret_cast<unsigned char*>(output), &written, Unsigned(input),
                         static_cast<int>(input.size()));
    }

    // A stream cipher has nothing left to write here.
    bool Finish() {
        unsigned char nothing = 0;
        int written = 0;
        return EVP_CipherFinal_ex(state_.get(), &nothing, &written) == 1;
    }

    const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> state_{EVP_CIPHER_CTX_new(),
                                                                                 EVP_CIPHER_CTX_free};
};

}  // namespace

std::unique_ptr<LaneCipher> MakeClientsLaneCipher() {
    return std::make_unique<OpenSslCipher>();
}

}  // namespace tickroom::detail
