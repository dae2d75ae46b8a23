#include "Protocol/Bits.h"

namespace tickroom::detail {

void BitWriter::Grow() {
    words_.resize(2 * words_.size());
}

}  // namespace tickroom::detail
