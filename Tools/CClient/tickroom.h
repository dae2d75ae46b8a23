// Tickroom's client for C, and for any language or engine that can call C. docs/c-client.md teaches it.
//
// One thread at a time may use a client, and only tickroom_destroy waits for the network. Texts are UTF-8, and a null
// text counts as empty. The library copies what you give it. Never free what it returns: that lasts until the next
// tickroom_poll.
//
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

// One player's connection to a server, and what that player sees.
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
    TICKROOM_EVENT_JOINED = 5,          // rooms[0]; request, which is 0 if the server has moved the player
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
    TICKROOM_EVENT_CHAT = 17,        // scope, text; players[0], who has spoken; name, to whom they whispered
    TICKROOM_EVENT_PACKET = 18       // packet_id, bytes
};

// Later versions add no fields to the next four structs, so you may keep them in arrays.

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

// The options of tickroom_connect. Start with all zeros, set the size to sizeof(TickroomOptions), and then set what you
// need. A field that is zero takes its default, which stands beside it. docs/client.md explains the options.
typedef struct TickroomOptions {
    size_t size;
    const char* host;  // 127.0.0.1
    uint16_t port;     // 7777
    TickroomLogin login;
    const char* game_version;
    bool use_tls;
    // A PEM file of the authorities to trust, in place of the system's.
    const char* tls_authority_file;
    bool no_udp;
    bool no_jitter_adaptation;
    float interpolation_ticks;  // 2
    float snap_distance;        // 400
    // A negative time turns off resuming, or the time limit on calls. The silence timeout cannot be turned off.
    float silence_timeout_s;  // 15
    float resume_timeout_s;   // 60
    float call_timeout_s;     // 30
} TickroomOptions;

// Which room to join. Start with all zeros, set the size to sizeof(TickroomJoin), and then set what you need. The mode
// is a TICKROOM_JOIN_ constant, and the room_id is for TICKROOM_JOIN_BY_ID.
typedef struct TickroomJoin {
    size_t size;
    const char* type;
    int32_t mode;
    const char* room_id;
    bool is_private;
    const TickroomPair* options;
    size_t option_count;
    // The ids of other players, for whom the room must have seats too. It holds those seats for a while.
    const uint64_t* reserve_for;
    size_t reserve_count;
} TickroomJoin;

// A room, as the server describes it. The count of players includes reserved seats.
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

// Something that has happened. The TICKROOM_EVENT_ constants say which fields each type sets. Its texts are never null.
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

// The library's version, such as "0.1.0".
TICKROOM_API const char* tickroom_version(void);
// Makes a client that is not connected yet. Returns null if the system has no threads or memory to spare.
TICKROOM_API TickroomClient* tickroom_create(void);
// Disconnects and frees the client, which may be null. It takes up to 100 ms, or as long as a name lookup that has
// begun.
TICKROOM_API void tickroom_destroy(TickroomClient* client);
// Says why the last function failed that returned false, or 0 in place of a request's number. The text lasts until the
// next such failure. A thing or a field that is missing is no failure.
TICKROOM_API const char* tickroom_last_error(const TickroomClient* client);

// Begins to connect, and returns false only for bad options. TICKROOM_EVENT_WELCOME or TICKROOM_EVENT_DISCONNECTED
// follows. You may make requests at once, and they wait for the welcome.
TICKROOM_API bool tickroom_connect(TickroomClient* client, const TickroomOptions* options);
// Logs the player out, with no TICKROOM_EVENT_DISCONNECTED. Each open request is refused, as it is by another
// tickroom_connect.
TICKROOM_API void tickroom_disconnect(TickroomClient* client);

// Call this once in each frame. It takes in what has arrived, and sends the inputs that are due. It fails while more
// than 100,000 events are waiting to be taken.
TICKROOM_API bool tickroom_poll(TickroomClient* client);
// Takes the oldest event that is waiting, or returns null. Take them all after each poll. The poll has applied all of
// them to the things already, so a thing that an event names may be gone.
TICKROOM_API const TickroomEvent* tickroom_next_event(TickroomClient* client);

// The id is 0 and the name is empty until the welcome.
TICKROOM_API uint64_t tickroom_player_id(const TickroomClient* client);
TICKROOM_API const char* tickroom_player_name(const TickroomClient* client);
// Null outside a room.
TICKROOM_API const TickroomRoom* tickroom_room(TickroomClient* client);
TICKROOM_API double tickroom_round_trip_s(const TickroomClient* client);
// An estimate of the server's clock, in seconds since 1970, UTC.
TICKROOM_API double tickroom_server_time_s(const TickroomClient* client);
// Whether the last snapshot came by the UDP lane.
TICKROOM_API bool tickroom_is_on_udp(const TickroomClient* client);

// ---- Requests. Each returns the number that its one answer will carry, or 0 for bad arguments. The answer to a
// request that has failed is TICKROOM_EVENT_REFUSED.

// The answer is TICKROOM_EVENT_JOINED.
TICKROOM_API uint32_t tickroom_join(TickroomClient* client, const TickroomJoin* join);
// The answer is TICKROOM_EVENT_ROOM_LIST.
TICKROOM_API uint32_t tickroom_list_rooms(TickroomClient* client, const char* type, const TickroomPair* filter,
                                          size_t filter_count);
// The name is package.Service/Method, and the bytes are the method's request in Protobuf. The answer is
// TICKROOM_EVENT_REPLY.
TICKROOM_API uint32_t tickroom_call(TickroomClient* client, const char* name, const uint8_t* bytes, size_t byte_count);
// The action is a TICKROOM_PARTY_ constant. The name is that of a player or of a queue, as the action needs. The answer
// is TICKROOM_EVENT_DONE.
TICKROOM_API uint32_t tickroom_change_party(TickroomClient* client, int32_t action, const char* name);
// The action is a TICKROOM_CHARACTERS_ constant. The answer is TICKROOM_EVENT_CHARACTERS.
TICKROOM_API uint32_t tickroom_manage_characters(TickroomClient* client, int32_t action, const char* name);
// The answer to these two is TICKROOM_EVENT_DONE. Change a password only after the welcome.
TICKROOM_API uint32_t tickroom_become_account(TickroomClient* client, const TickroomLogin* login);
TICKROOM_API uint32_t tickroom_change_password(TickroomClient* client, const char* old_password,
                                               const char* new_password);

// These three have no number. If the server refuses one, the event's request is 0. They are dropped while the client is
// neither connected nor connecting.
TICKROOM_API bool tickroom_leave(TickroomClient* client);
// The scope is a TICKROOM_CHAT_ constant. For a whisper, `to` is a player's name.
TICKROOM_API bool tickroom_say(TickroomClient* client, int32_t scope, const char* text, const char* to);
// Sends a packet of the game's own. Its id is under 60000, and it has at most 65531 bytes.
TICKROOM_API bool tickroom_send_packet(TickroomClient* client, uint32_t id, const uint8_t* bytes, size_t byte_count);

// ---- Things. For an id that no thing has, these give false, 0, null or an empty text.

// Sets the player's input, which holds until you steer again. A move that is longer than 1 is cut to that length.
TICKROOM_API void tickroom_steer(TickroomClient* client, float move_x, float move_y, float aim_degrees,
                                 uint32_t buttons);

// The tick of the last snapshot, or 0 before the first.
TICKROOM_API uint32_t tickroom_tick(const TickroomClient* client);
// The id of the player's avatar, or 0 if there is none.
TICKROOM_API uint32_t tickroom_own_thing(const TickroomClient* client);
TICKROOM_API size_t tickroom_thing_count(const TickroomClient* client);
// The id of the thing at that index. The order of the things may change with each poll.
TICKROOM_API uint32_t tickroom_thing_at(const TickroomClient* client, size_t index);
TICKROOM_API const char* tickroom_kind(const TickroomClient* client, uint32_t thing);
// Where to draw the thing in this frame. The player's avatar is predicted, and other things are interpolated.
TICKROOM_API bool tickroom_placement(const TickroomClient* client, uint32_t thing, TickroomPlacement* placement);

// Whether the thing shows this player a component, list or map of that name.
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

// One step of the player's avatar. A step function changes x, y, height, the state and its size, and reads the rest.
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

// Both of these run inside tickroom_poll. A step must depend on its stride alone, since it is repeated after each
// snapshot.
typedef void (*TickroomStep)(void* user, TickroomStride* stride);
// It writes the input's Protobuf message into a buffer of TICKROOM_MAX_INPUT_BYTES, and returns its size.
typedef size_t (*TickroomMakeInput)(void* user, uint8_t* input);

// Adds a step function. The name is the full name of the state's message, such as "sample.DashState". make_input may be
// null.
TICKROOM_API bool tickroom_predict(TickroomClient* client, const char* state_name, TickroomStep step,
                                   TickroomMakeInput make_input, void* user);
// Call these two only from a step function, with the stride that it was given. The first moves the avatar by x and y,
// along the walls and the ground.
TICKROOM_API void tickroom_slide(TickroomStride* stride, float x, float y);
// Finds the height of the ground that the avatar stands on, or would land on. Returns false if there is none.
TICKROOM_API bool tickroom_ground_under(const TickroomStride* stride, float* height);
// The step function's state after the last input, from which you can show a cooldown, for example.
TICKROOM_API const uint8_t* tickroom_predicted_state(const TickroomClient* client, size_t* size);
// How far the avatar's position in the last snapshot was from the predicted one.
TICKROOM_API float tickroom_last_correction(const TickroomClient* client);

#ifdef __cplusplus
}
#endif

// NOLINTEND

#endif
