// A game's step function, as tickroom.h takes one.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include "Tools/CClient/Handle.h"

using namespace tickroom;
using detail::Catching;

namespace {

static_assert(TICKROOM_MAX_INPUT_BYTES == StepFunction::kMaxInputBytes);
static_assert(TICKROOM_MAX_STATE_BYTES == StepFunction::kMaxStateBytes);

// A step is given the first member, through which the functions that it calls find the rest.
struct StrideForC {
    TickroomStride shown;
    const Stride* stride;
    bool hasFailed;
};
static_assert(std::is_standard_layout_v<StrideForC>);

Spot SpotOf(const TickroomStride& shown) {
    return {{shown.x, shown.y}, shown.height};
}

void RunStep(TickroomStep step, void* user, Stride& stride, const std::string& input, StepState& saved) {
    std::array<std::uint8_t, TICKROOM_MAX_STATE_BYTES> state{};
    if (saved.bytes.size() > state.size()) throw Error("the server's state is too large");
    std::ranges::copy(saved.bytes, state.begin());
    StrideForC whole{.shown = {.x = stride.spot.position.x,
                               .y = stride.spot.position.y,
                               .height = stride.spot.height,
                               .state = state.data(),
                               .state_size = saved.bytes.size(),
                               .input = reinterpret_cast<const std::uint8_t*>(input.data()),
                               .input_size = input.size(),
                               .move_x = stride.move.x,
                               .move_y = stride.move.y,
                               .aim_degrees = stride.aimDegrees,
                               .buttons = stride.buttons,
                               .seconds = stride.seconds,
                               .speed = stride.character.speed,
                               .radius = stride.character.radius},
                     .stride = &stride,
                     .hasFailed = false};
    step(user, &whole.shown);
    if (whole.hasFailed || whole.shown.state_size > state.size()) throw Error("a step has gone out of range");
    stride.spot = SpotOf(whole.shown);
    saved.bytes.assign(reinterpret_cast<const char*>(state.data()), whole.shown.state_size);
}

PackedMessage MakeInput(TickroomMakeInput makeInput, void* user) {
    std::array<std::uint8_t, TICKROOM_MAX_INPUT_BYTES> input{};
    const std::size_t size = makeInput ? std::min(makeInput(user, input.data()), input.size()) : 0;
    return {{}, std::string(reinterpret_cast<const char*>(input.data()), size)};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are the names of tickroom.h

bool tickroom_predict(TickroomClient* client, const char* state_name, TickroomStep step, TickroomMakeInput make_input,
                      void* user) {
    return Catching(client, [&] {
        if (!step || *detail::OrEmpty(state_name) == 0) throw Error("a step needs a function and its state's name");
        const auto run = [step, user](Stride& stride, const std::string& input, StepState& state) {
            RunStep(step, user, stride, input, state);
        };
        client->client.Predict(StepFunction(state_name, run),
                               [make_input, user] { return MakeInput(make_input, user); });
        return true;
    });
}

// A way that physics refuses fails the whole step, as it does on the server.
void tickroom_slide(TickroomStride* stride, float x, float y) {
    StrideForC& whole = *reinterpret_cast<StrideForC*>(stride);
    try {
        const Spot spot = whole.stride->map.Move(SpotOf(*stride), {x, y}, whole.stride->character);
        stride->x = spot.position.x;
        stride->y = spot.position.y;
        stride->height = spot.height;
    } catch (...) {
        whole.hasFailed = true;
    }
}

bool tickroom_ground_under(const TickroomStride* stride, float* height) {
    const StrideForC& whole = *reinterpret_cast<const StrideForC*>(stride);
    const std::optional<float> found = whole.stride->map.GroundUnder(SpotOf(*stride));
    if (found && height) *height = *found;
    return found.has_value();
}

const std::uint8_t* tickroom_predicted_state(const TickroomClient* client, std::size_t* size) {
    const std::string& bytes = client->client.PredictedState().bytes;
    if (size) *size = bytes.size();
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

float tickroom_last_correction(const TickroomClient* client) {
    return client->client.LastCorrection();
}

// NOLINTEND(readability-identifier-naming)
