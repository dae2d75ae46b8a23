using System;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>The body is valid during the call.</summary>
    public delegate void PacketHandler(ushort id, ReadOnlySpan<byte> body);

    /// <summary>The events of a Client. All come from its Poll, on the game's thread.</summary>
    public abstract class ClientEvents
    {
        private protected ClientEvents()
        {
        }

        /// <summary>After a connect, and after each resume.</summary>
        public event Action? Welcomed;

        /// <summary>
        /// The connection has dropped, and the client is trying to resume. Welcomed or Disconnected follows.
        /// </summary>
        public event Action<string>? Reconnecting;

        /// <summary>Once for each connect, also if it failed, unless the game has disconnected.</summary>
        public event Action<Reason, string>? Disconnected;

        /// <summary>Also when the server has moved the player, and after a resume.</summary>
        public event Action<Room>? Joined;

        /// <summary>The text is empty if the player asked to leave.</summary>
        public event Action<string>? LeftRoom;

        /// <summary>For what has no task to fail: a line of chat, a leave, or a packet of the game's own.</summary>
        public event Action<RefusedException>? Refused;

        /// <summary>Each thing that enters also leaves, at the latest with the room.</summary>
        public event Action<Thing>? ThingEntered;

        public event Action<Thing>? ThingLeft;

        public event Action? SnapshotApplied;

        /// <summary>The list, map or private component of that name has come, changed or gone.</summary>
        public event Action<Thing, string>? RowsChanged;

        /// <summary>One of the game's replicated events.</summary>
        public event Action<Record>? EventReceived;

        public event Action<S_CHAT>? ChatReceived;

        public event Action<S_PARTY>? PartyChanged;

        /// <summary>A packet of the game's own: hand it to a generated Dispatch.</summary>
        public event PacketHandler? PacketReceived;

        private protected Notices Notices { get; } = new();

        internal void TellWelcomed() => Notices.Add(() => Welcomed?.Invoke());
        internal void TellDisconnected(Reason reason, string why) =>
            Notices.Add(() => Disconnected?.Invoke(reason, why));
        internal void TellJoined(Room room) => Notices.Add(() => Joined?.Invoke(room));
        internal void TellLeftRoom(string why) => Notices.Add(() => LeftRoom?.Invoke(why));
        internal void TellRefused(RefusedException refusal) => Notices.Add(() => Refused?.Invoke(refusal));
        internal void TellEntered(Thing thing) => Notices.Add(() => ThingEntered?.Invoke(thing));
        internal void TellLeft(Thing thing) => Notices.Add(() => ThingLeft?.Invoke(thing));
        internal void TellRows(Thing thing, string name) => Notices.Add(() => RowsChanged?.Invoke(thing, name));
        internal void TellEvent(Record happened) => Notices.Add(() => EventReceived?.Invoke(happened));
        internal void TellChat(S_CHAT line) => Notices.Add(() => ChatReceived?.Invoke(line));
        internal void TellParty(S_PARTY party) => Notices.Add(() => PartyChanged?.Invoke(party));
        internal void RaiseSnapshot() => SnapshotApplied?.Invoke();
        internal void RaisePacket(ushort id, ReadOnlySpan<byte> body) => PacketReceived?.Invoke(id, body);

        internal void TellReconnecting(string why, Func<bool> isStillTrying) => Notices.Add(() =>
        {
            if (isStillTrying()) Reconnecting?.Invoke(why);
        });
    }
}
