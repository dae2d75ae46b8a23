// The C library's driver, whose commands are in README.md.
#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tickroom.h"

// The reader's thread obeys commands, and the main one polls. They take turns under the mutex.
typedef struct Driver {
    pthread_mutex_t mutex;
    TickroomClient* client;
    bool is_over;
    bool wants_dash;
    float worst_correction;
} Driver;

// The sample's DashState. Each of its fields is a varint under 128 or a float.
typedef struct Dash {
    uint8_t steps_left;
    uint8_t cooldown_steps;
    float way[2];
} Dash;

static Dash read_dash(const TickroomStride* stride) {
    Dash dash = {0, 0, {0, 0}};
    for (size_t at = 0; at + 1 < stride->state_size; at += stride->state[at] % 8 == 0 ? 2 : 5) {
        const int field = stride->state[at] / 8;
        if (field == 1) dash.steps_left = stride->state[at + 1];
        if (field == 2) dash.cooldown_steps = stride->state[at + 1];
        if (field == 3 || field == 4) memcpy(&dash.way[field - 3], &stride->state[at + 1], sizeof(float));
    }
    return dash;
}

static void write_dash(TickroomStride* stride, Dash dash) {
    uint8_t bytes[14] = {0x08, dash.steps_left, 0x10, dash.cooldown_steps, 0x1D, 0, 0, 0, 0, 0x25};
    memcpy(&bytes[5], &dash.way[0], sizeof(float));
    memcpy(&bytes[10], &dash.way[1], sizeof(float));
    memcpy(stride->state, bytes, sizeof bytes);
    stride->state_size = sizeof bytes;
}

// As GameServer/Game/Dash.h, for a driver that always aims along x and steers at full length.
static void walk_or_dash(void* user, TickroomStride* stride) {
    (void)user;
    Dash dash = read_dash(stride);
    if (dash.cooldown_steps > 0) {
        --dash.cooldown_steps;
    } else if (stride->input_size > 0) {
        const bool is_standing = stride->move_x == 0 && stride->move_y == 0;
        dash = (Dash){4, 30, {is_standing ? 1 : stride->move_x, stride->move_y}};
    }
    const float pace = stride->speed * stride->seconds;
    if (dash.steps_left == 0) {
        tickroom_slide(stride, stride->move_x * pace, stride->move_y * pace);
    } else {
        tickroom_slide(stride, dash.way[0] * 3.5F * pace, dash.way[1] * 3.5F * pace);
        --dash.steps_left;
    }
    write_dash(stride, dash);
}

static size_t make_dash_input(void* user, uint8_t* input) {
    Driver* driver = user;
    if (!driver->wants_dash) return 0;
    driver->wants_dash = false;
    input[0] = 0x08;
    input[1] = 1;
    return 2;
}

static void print_event(Driver* driver, const TickroomEvent* event) {
    switch (event->type) {
        case TICKROOM_EVENT_WELCOME: printf("welcome %s\n", tickroom_player_name(driver->client)); break;
        case TICKROOM_EVENT_RECONNECTING: puts("reconnecting"); break;
        case TICKROOM_EVENT_DISCONNECTED: printf("disconnected %d\n", event->reason); break;
        case TICKROOM_EVENT_JOINED: printf("joined %s %s\n", event->rooms[0]->id, event->rooms[0]->type); break;
        case TICKROOM_EVENT_REFUSED: printf("refused %d %s\n", event->reason, event->text); break;
        case TICKROOM_EVENT_THING_ENTERED: printf("entered %u %s\n", event->thing, event->name); break;
        case TICKROOM_EVENT_THING_LEFT: printf("left %u\n", event->thing); break;
        case TICKROOM_EVENT_ROWS: printf("rows %u %s\n", event->thing, event->name); break;
        case TICKROOM_EVENT_CHAT: printf("chat %s %s\n", event->players[0].name, event->text); break;
        case TICKROOM_EVENT_PARTY:
            printf("party %d %d\n", (int)event->player_count, (int)event->invited_by_count);
            break;
        case TICKROOM_EVENT_GAME_EVENT:
            printf("event %s %" PRId64 "\n", event->name, tickroom_integer(event->record, "amount"));
            break;
        case TICKROOM_EVENT_REPLY:
            printf("reply ");
            for (size_t index = 0; index < event->byte_count; ++index) printf("%02x", event->bytes[index]);
            puts(event->byte_count == 0 ? "-" : "");
            break;
        default: break;
    }
}

static void connect_as(TickroomClient* client, const char* const* words) {
    TickroomOptions options = {0};
    options.size = sizeof options;
    options.no_udp = strcmp(words[1], "udp") != 0;
    options.port = (uint16_t)strtoul(words[2], NULL, 10);
    options.login.name = words[3];
    options.tls_authority_file = words[4];
    options.use_tls = *words[4] != 0;
    options.host = options.use_tls ? "localhost" : NULL;
    tickroom_connect(client, &options);
}

static void call(TickroomClient* client, const char* name, const char* hex) {
    uint8_t bytes[512];
    size_t count = 0;
    for (; count < sizeof bytes && 2 * count + 1 < strlen(hex); ++count) {
        const char pair[3] = {hex[2 * count], hex[2 * count + 1], 0};
        bytes[count] = (uint8_t)strtol(pair, NULL, 16);
    }
    tickroom_call(client, name, bytes, count);
}

static void print_value(const TickroomRecord* record, const char* field) {
    printf("value %.17g %" PRId64 " %s\n", tickroom_number(record, field), tickroom_integer(record, field),
           tickroom_text(record, field));
}

static void obey(Driver* driver, const char* const* words) {
    TickroomClient* client = driver->client;
    const char* command = words[0];
    const uint32_t thing = (uint32_t)strtoul(words[1], NULL, 10);
    TickroomJoin join = {.size = sizeof join, .type = words[1]};
    TickroomPlacement at;
    if (strcmp(command, "connect") == 0) connect_as(client, words);
    if (strcmp(command, "join-id") == 0)
        join = (TickroomJoin){.size = sizeof join, .mode = TICKROOM_JOIN_BY_ID, .room_id = words[1]};
    if (strncmp(command, "join", 4) == 0) tickroom_join(client, &join);
    if (strcmp(command, "steer") == 0) tickroom_steer(client, strtof(words[1], NULL), strtof(words[2], NULL), 0, 0);
    if (strcmp(command, "dash") == 0) driver->wants_dash = true;
    if (strcmp(command, "call") == 0) call(client, words[1], words[2]);
    if (strcmp(command, "say") == 0) tickroom_say(client, TICKROOM_CHAT_ROOM, words[1], NULL);
    if (strcmp(command, "invite") == 0) tickroom_change_party(client, TICKROOM_PARTY_INVITE, words[1]);
    if (strcmp(command, "read") == 0) print_value(tickroom_component(client, thing, words[2]), words[3]);
    if (strcmp(command, "row") == 0)
        print_value(tickroom_row(client, thing, words[2], strtoul(words[3], NULL, 10)), words[4]);
    if (strcmp(command, "place") == 0) {
        if (tickroom_placement(client, thing, &at)) {
            printf("place %f %f\n", at.x, at.y);
        } else {
            puts("place none");
        }
    }
    if (strcmp(command, "status") == 0) {
        printf("status %u %u %d %f\n", tickroom_tick(client), tickroom_own_thing(client), tickroom_is_on_udp(client),
               driver->worst_correction);
        driver->worst_correction = 0;
    }
}

static void* read_commands(void* argument) {
    Driver* driver = argument;
    char line[2048];
    while (fgets(line, sizeof line, stdin)) {
        const char* words[5];
        for (int index = 0; index < 5; ++index) {
            const char* word = strtok(index == 0 ? line : NULL, " \r\n");
            words[index] = word ? word : "";
        }
        pthread_mutex_lock(&driver->mutex);
        obey(driver, words);
        pthread_mutex_unlock(&driver->mutex);
    }
    pthread_mutex_lock(&driver->mutex);
    driver->is_over = true;
    pthread_mutex_unlock(&driver->mutex);
    return NULL;
}

int main(void) {
    Driver driver = {PTHREAD_MUTEX_INITIALIZER, tickroom_create(), false, false, 0};
    pthread_t reader;
    if (!driver.client ||
        !tickroom_predict(driver.client, "sample.DashState", walk_or_dash, make_dash_input, &driver) ||
        pthread_create(&reader, NULL, read_commands, &driver) != 0) {
        return 1;
    }
    for (bool is_over = false; !is_over; nanosleep(&(struct timespec){0, 4000000}, NULL)) {
        pthread_mutex_lock(&driver.mutex);
        is_over = driver.is_over || !tickroom_poll(driver.client);
        for (const TickroomEvent* event; (event = tickroom_next_event(driver.client));) {
            print_event(&driver, event);
            const float correction =
                event->type == TICKROOM_EVENT_SNAPSHOT ? tickroom_last_correction(driver.client) : 0;
            if (correction > driver.worst_correction) driver.worst_correction = correction;
        }
        fflush(stdout);
        pthread_mutex_unlock(&driver.mutex);
    }
    pthread_join(reader, NULL);
    tickroom_destroy(driver.client);
    return 0;
}
