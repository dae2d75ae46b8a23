// Tickroom's client for C, and for any language or engine that can call C. docs/c-client.md teaches it.
//
// One thread at a time may use a client, and no function waits for the network. Texts are UTF-8, and a null text counts
// as empty. The library copies what it is given. What it returns is its own, and lasts until the next tickroom_poll.
// Later versions add functions, constants, and fields at the end of a struct, and change nothing that is here.
#ifndef TICKROOM_H
#define TICKROOM_H

// NOLINTBEGIN: the rules for C++ do not fit a header of C.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(TICKROOM_BUILDING_LIBRARY)
#define TICKROOM_API __declspec(dllexport)
#elif defined(_WIN32)
#define TICKROOM_API __declspec(dllimport)
#else
#define TICKROOM_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TickroomClient TickroomClient;
// The fields of one component, row or event.
typedef struct TickroomRecord TickroomRecord;

// Why a request was refused or a connection ended.
enum {
    TICKROOM_REASON_UNKNOWN = 0,
    TICKROOM_REASON_VERSION_MISMATCH = 1,
    TICKROOM_REASON_BAD_REQUEST = 2,
    TICKROOM_REASON_NOT_FOUND = 3,
    TICKROOM_REASON_FULL = 4,
    TICKROOM_REASON_BUSY = 5,
    TICKROOM_REASON_DENIED = 6,
    TICKROOM_REASON_KICKED = 7,
    TICKROOM_REASON_SHUTDOWN = 8,
    TICKROOM_REASON_CONNECTION_LOST = 9,
    TICKROOM_REASON_REPLACED = 10,
    TICKROOM_REASON_BANNED = 11,
    TICKROOM_REASON_TIMED_OUT = 12,
    TICKROOM_REASON_FAILED = 13
};

enum {
    TICKROOM_CHAT_ROOM = 0,
    TICKROOM_CHAT_WHISPER = 1,
    TICKROOM_CHAT_SERVER = 2,
    TICKROOM_CHAT_NOTICE = 3,
    TICKROOM_CHAT_PARTY = 4
};

enum { TICKROOM_JOIN_OR_CREATE = 0, TICKROOM_JOIN_EXISTING = 1, TICKROOM_JOIN_NEW = 2, TICKROOM_JOIN_BY_ID = 3 };

enum {
    TICKROOM_PARTY_INVITE = 0,
    TICKROOM_PARTY_ACCEPT = 1,
    TICKROOM_PARTY_DECLINE = 2,
    TICKROOM_PARTY_LEAVE = 3,
    TICKROOM_PARTY_EXPEL = 4,
    TICKROOM_PARTY_MAKE_LEADER = 5,
    TICKROOM_PARTY_JOIN_QUEUE = 6,
    TICKROOM_PARTY_LEAVE_QUEUE = 7
};

enum { TICKROOM_CHARACTERS_LIST = 0, TICKROOM_CHARACTERS_CREATE = 1, TICKROOM_CHARACTERS_ERASE = 2 };

// The types of event, each with the fields of TickroomEvent that it sets. Ignore a type that you do not know.
enum {
    TICKROOM_EVENT_WELCOME = 1,
    TICKROOM_EVENT_RECONNECTING = 2,    // text. A welcome or a disconnection follows.
    TICKROOM_EVENT_DISCONNECTED = 3,    // reason, text
    TICKROOM_EVENT_ROOM_LIST = 4,       // request, rooms
    TICKROOM_EVENT_JOINED = 5,          // request, which is 0 if the server has moved the player; one of rooms
    TICKROOM_EVENT_LEFT_ROOM = 6,       // text
    TICKROOM_EVENT_REFUSED = 7,         // request, reason, text
    TICKROOM_EVENT_DONE = 8,            // request
    TICKROOM_EVENT_REPLY = 9,           // request, bytes
    TICKROOM_EVENT_CHARACTERS = 10,     // request, players
    TICKROOM_EVENT_PARTY = 11,          // players, with the leader first; invited_by; name, of the queue
    TICKROOM_EVENT_THING_ENTERED = 12,  // thing; name, which is its kind
    TICKROOM_EVENT_THING_LEFT = 13,     // thing; name, which is its kind
    TICKROOM_EVENT_SNAPSHOT = 14,
    TICKROOM_EVENT_ROWS = 15,        // thing; name, of the list, map or private component that has changed
    TICKROOM_EVENT_GAME_EVENT = 16,  // name, record
    TICKROOM_EVENT_CHAT = 17,        // scope, text; one of players, who has spoken; name, to whom they whispered
    TICKROOM_EVENT_PACKET = 18       // packet_id, bytes
};

// These four never grow, so they may stand in arrays.

typedef struct TickroomPair {
    const char* key;
    const char* value;
} TickroomPair;

typedef struct TickroomPlayer {
    uint64_t id;
    const char* name;
} TickroomPlayer;

typedef struct TickroomLogin {
    // Empty for a guest; "register" or "password", with a password as the secret; "token"; or one of the game's own.
    const char* method;
    const char* name;
    const char* secret;
    // The name of one of the account's characters. Empty for its first.
    const char* character;
} TickroomLogin;

typedef struct TickroomPlacement {
    float x;
    float y;
    float height;
    float rotation_degrees;
} TickroomPlacement;

// Start with all zeros, set the size to sizeof(TickroomOptions), and then set what you need. A zero means the default.
typedef struct TickroomOptions {
    size_t size;
    const char* host;  // 127.0.0.1
    uint16_t port;     // 7777
    TickroomLogin login;
    const char* game_version;
    bool use_tls;
    // The certificates to trust, in place of the system's.
    const char* tls_authority_file;
    bool no_udp;
    bool no_jitter_adaptation;
    float interpolation_ticks;  // 2
    float snap_distance;        // 400
    // A negative time turns the last two off.
    float silence_timeout_s;  // 15
    float resume_timeout_s;   // 60
    float call_timeout_s;     // 30
} TickroomOptions;

// Start it as you start the options.
typedef struct TickroomJoin {
    size_t size;
    const char* type;
    int32_t mode;
    const char* room_id;
    bool is_private;
    const TickroomPair* options;
    size_t option_count;
    const uint64_t* reserve_for;
    size_t reserve_count;
} TickroomJoin;

typedef struct TickroomRoom {
    const char* id;
    const char* type;
    const TickroomPair* options;
    size_t option_count;
    uint32_t players;
    uint32_t capacity;
    bool is_private;
    bool is_locked;
} TickroomRoom;

// Its texts are never null.
typedef struct TickroomEvent {
    int32_t type;
    uint32_t request;
    int32_t reason;
    int32_t scope;
    uint32_t thing;
    uint32_t packet_id;
    const char* name;
    const char* text;
    const uint8_t* bytes;
    size_t byte_count;
    const TickroomRecord* record;
    const TickroomRoom* const* rooms;
    size_t room_count;
    const TickroomPlayer* players;
    size_t player_count;
    const TickroomPlayer* invited_by;
    size_t invited_by_count;
} TickroomEvent;

// ---- The connection

// Such as "0.1.0".
TICKROOM_API const char* tickroom_version(void);
// Null if the system has no threads or memory to spare.
TICKROOM_API TickroomClient* tickroom_create(void);
// It takes up to 100 ms, or as long as a name lookup that has begun. It accepts null.
TICKROOM_API void tickroom_destroy(TickroomClient* client);
// Why the last function that gave false or 0 for a request did so. It lasts until the next such failure.
TICKROOM_API const char* tickroom_last_error(const TickroomClient* client);

// A welcome or a disconnection follows. Requests may be made at once, and wait for the welcome.
TICKROOM_API bool tickroom_connect(TickroomClient* client, const TickroomOptions* options);
// The requests that are open are refused, as they are by another connect.
TICKROOM_API void tickroom_disconnect(TickroomClient* client);

// Once in each frame. It takes in what has arrived, and sends the inputs that are due. It fails while 100,000
// events have not been taken.
TICKROOM_API bool tickroom_poll(TickroomClient* client);
// The oldest event that you have not had, or null. Take them all after each poll. The things are already as the last of
// them left them, so one that has entered may be gone again.
TICKROOM_API const TickroomEvent* tickroom_next_event(TickroomClient* client);

// 0 and empty until the welcome.
TICKROOM_API uint64_t tickroom_player_id(const TickroomClient* client);
TICKROOM_API const char* tickroom_player_name(const TickroomClient* client);
// Null outside a room.
TICKROOM_API const TickroomRoom* tickroom_room(TickroomClient* client);
TICKROOM_API double tickroom_round_trip_s(const TickroomClient* client);
// Since 1970, UTC.
TICKROOM_API double tickroom_server_time_s(const TickroomClient* client);
TICKROOM_API bool tickroom_is_on_udp(const TickroomClient* client);

// ---- Requests. Each returns the number that its one answer will carry, or 0 for arguments that make no sense.

TICKROOM_API uint32_t tickroom_join(TickroomClient* client, const TickroomJoin* join);
TICKROOM_API uint32_t tickroom_list_rooms(TickroomClient* client, const char* type, const TickroomPair* filter,
                                          size_t filter_count);
// The name is package.Service/Method, and the bytes are the method's request in Protobuf.
TICKROOM_API uint32_t tickroom_call(TickroomClient* client, const char* name, const uint8_t* bytes, size_t byte_count);
// The name is that of a player or of a queue, as the action needs.
TICKROOM_API uint32_t tickroom_change_party(TickroomClient* client, int32_t action, const char* name);
TICKROOM_API uint32_t tickroom_manage_characters(TickroomClient* client, int32_t action, const char* name);
TICKROOM_API uint32_t tickroom_become_account(TickroomClient* client, const TickroomLogin* login);
TICKROOM_API uint32_t tickroom_change_password(TickroomClient* client, const char* old_password,
                                               const char* new_password);

// These have no number. If the server refuses one, that event has the request 0. Without a connection, and with none
// on its way, they are dropped.
TICKROOM_API bool tickroom_leave(TickroomClient* client);
TICKROOM_API bool tickroom_say(TickroomClient* client, int32_t scope, const char* text, const char* to);
// A packet of the game's own, with an id under 60000.
TICKROOM_API bool tickroom_send_packet(TickroomClient* client, uint32_t id, const uint8_t* bytes, size_t byte_count);

// ---- Things. An id that names none gives false, 0, null or an empty text.

// What the player is doing, from now on. The move is cut to a length of 1.
TICKROOM_API void tickroom_steer(TickroomClient* client, float move_x, float move_y, float aim_degrees,
                                 uint32_t buttons);

// Of the last snapshot; 0 before the first.
TICKROOM_API uint32_t tickroom_tick(const TickroomClient* client);
TICKROOM_API uint32_t tickroom_own_thing(const TickroomClient* client);
TICKROOM_API size_t tickroom_thing_count(const TickroomClient* client);
// The id of the thing at that index. Their order may change with each poll.
TICKROOM_API uint32_t tickroom_thing_at(const TickroomClient* client, size_t index);
TICKROOM_API const char* tickroom_kind(const TickroomClient* client, uint32_t thing);
// Where to draw it in this frame: predicted for the player's own character, and interpolated for the rest.
TICKROOM_API bool tickroom_placement(const TickroomClient* client, uint32_t thing, TickroomPlacement* placement);

// Whether it shows this player a component, list or map of that name.
TICKROOM_API bool tickroom_has(const TickroomClient* client, uint32_t thing, const char* name);
TICKROOM_API const TickroomRecord* tickroom_component(TickroomClient* client, uint32_t thing, const char* name);
// The rows of a list or a map are in the order of their keys.
TICKROOM_API size_t tickroom_row_count(const TickroomClient* client, uint32_t thing, const char* name);
TICKROOM_API const TickroomRecord* tickroom_row(TickroomClient* client, uint32_t thing, const char* name, size_t index);

// These accept a null record. A field that is missing reads as 0 or empty.
TICKROOM_API double tickroom_number(const TickroomRecord* record, const char* field);
// Exact for a 64-bit number. Cast it for an unsigned one.
TICKROOM_API int64_t tickroom_integer(const TickroomRecord* record, const char* field);
TICKROOM_API const char* tickroom_text(const TickroomRecord* record, const char* field);
// A row's index in a list, or its key in a map.
TICKROOM_API int64_t tickroom_key(const TickroomRecord* row);
TICKROOM_API const char* tickroom_text_key(const TickroomRecord* row);

// ---- A step function of the game's own

enum { TICKROOM_MAX_INPUT_BYTES = 256, TICKROOM_MAX_STATE_BYTES = 1024 };

// One step of the player's character. A step function changes the first three fields, and the state.
typedef struct TickroomStride {
    float x;
    float y;
    float height;
    // The state's Protobuf message, in a buffer of TICKROOM_MAX_STATE_BYTES.
    uint8_t* state;
    size_t state_size;

    const uint8_t* input;
    size_t input_size;
    float move_x;
    float move_y;
    float aim_degrees;
    uint32_t buttons;
    float seconds;
    float speed;
    float radius;
} TickroomStride;

// Both run inside tickroom_poll. A step must depend on its stride alone, since it is repeated after each snapshot.
typedef void (*TickroomStep)(void* user, TickroomStride* stride);
// It writes the input's Protobuf message into a buffer of TICKROOM_MAX_INPUT_BYTES, and returns its size.
typedef size_t (*TickroomMakeInput)(void* user, uint8_t* input);

// The name is the full name of the state's message, such as "sample.DashState".
TICKROOM_API bool tickroom_predict(TickroomClient* client, const char* state_name, TickroomStep step,
                                   TickroomMakeInput make_input, void* user);
// These two are for the stride that a step has been given. The first moves it along the walls and the ground.
TICKROOM_API void tickroom_slide(TickroomStride* stride, float x, float y);
// The height of the ground that it stands on, or would land on. False if there is none.
TICKROOM_API bool tickroom_ground_under(const TickroomStride* stride, float* height);
// The state after the last input, as for showing a cooldown.
TICKROOM_API const uint8_t* tickroom_predicted_state(const TickroomClient* client, size_t* size);
// How far the last snapshot was from what had been predicted.
TICKROOM_API float tickroom_last_correction(const TickroomClient* client);

#ifdef __cplusplus
}
#endif

// NOLINTEND

#endif
