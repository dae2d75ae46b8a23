using System;
using System.Collections.Generic;
using System.IO;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// Takes packed snapshots from the session and the lane, and keeps the two in one order. A datagram counts only if
    /// it has the serial of the last snapshot on the session. The session's packets wait behind an S_WAIT for their
    /// snapshot.
    /// </summary>
    internal sealed class SnapshotReceiver
    {
        // A snapshot has no more, since its budget is smaller than that many datagrams.
        private const int MostParts = 128;
        // A server sends a whole snapshot on the session within a second or two, and far less than this by then.
        private const long MostHeldBytes = 64 << 20;

        private readonly World _world;
        private readonly PackedReader _reader;
        private readonly Action<SnapshotPart> _afterSnapshot;

        // The parts that have come of one snapshot, in order, and others that only keep their memory.
        private readonly List<SnapshotPart> _gathered = new();
        private readonly Stack<SnapshotPart> _spare = new();
        private uint _serial;

        private readonly Queue<(PacketId Id, byte[] Body)> _held = new();
        private long _heldBytes;
        // Packets are held while this is later than WholeTick.
        private uint _awaitedTick;
        private bool _hasGivenUpWaiting;

        /// <summary>The function is given the first part of each snapshot that has been applied.</summary>
        public SnapshotReceiver(World world, Action<SnapshotPart> afterSnapshot)
        {
            _world = world;
            _reader = new PackedReader(world);
            _afterSnapshot = afterSnapshot;
        }

        public ClientLane? Lane { get; set; }

        /// <summary>Whether the last snapshot came as datagrams.</summary>
        public bool IsOnLane { get; private set; }

        /// <summary>Of the newest snapshot of which all parts have been applied.</summary>
        public uint WholeTick { get; private set; }

        public void OnSessionSnapshot(ReadOnlySpan<byte> body)
        {
            DropGathered();
            _gathered.Add(Spare().Parse(body));
            _serial = _gathered[0].Head.Serial;
            ApplyGathered(false);
        }

        // The parts of a snapshot leave together, so those that have not come by the last are taken for lost.
        public void OnDatagram(ReadOnlySpan<byte> datagram)
        {
            SnapshotPart part = Spare();
            if (Lane == null || !Lane.Receive(datagram, part) || !IsWanted(part.Head))
            {
                _spare.Push(part);
                return;
            }
            if (_gathered.Count > 0 && part.Head.Tick > _gathered[0].Head.Tick) ApplyGathered(true);
            int place = _gathered.Count;
            while (place > 0 && _gathered[place - 1].Head.Part > part.Head.Part) --place;
            _gathered.Insert(place, part);
            if (!part.Head.More) ApplyGathered(true);
        }

        public void OnWait(uint tick) => _awaitedTick = _world.RowsTick = tick;

        /// <summary>True if it has kept the packet, which TryRelease then gives back when its turn comes.</summary>
        public bool HoldBack(PacketId id, ReadOnlySpan<byte> body)
        {
            // A pong that waited would spoil the round trip.
            if (id is PacketId.S_PACKED_SNAPSHOT or PacketId.S_PONG || _awaitedTick <= WholeTick) return false;
            _heldBytes += 32 + body.Length;
            if (_heldBytes > MostHeldBytes)
                throw new InvalidDataException("packets without end behind a snapshot that does not come");
            _held.Enqueue((id, body.ToArray()));
            if (id is PacketId.S_JOINED or PacketId.S_LEFT or PacketId.S_GOODBYE or PacketId.S_REDIRECT) StopWaiting();
            return true;
        }

        /// <summary>
        /// The snapshot that is awaited will never come. What is held goes on, but for the rows, which need it. Returns
        /// whether anything is held.
        /// </summary>
        public bool StopWaiting()
        {
            _awaitedTick = 0;
            _hasGivenUpWaiting = _held.Count > 0;
            return _hasGivenUpWaiting;
        }

        public bool TryRelease(out PacketId id, out byte[] body)
        {
            while (_held.Count > 0 && _awaitedTick <= WholeTick)
            {
                (id, body) = _held.Dequeue();
                _heldBytes -= 32 + body.Length;
                if (!_hasGivenUpWaiting || id is not (PacketId.S_WAIT or PacketId.S_ROWS)) return true;
            }
            _hasGivenUpWaiting = false;
            // What comes next on the session follows its last snapshot, which the held packets did not.
            if (_held.Count == 0 && !IsOnLane && _awaitedTick <= WholeTick)
                _world.RowsTick = Math.Max(_world.RowsTick, WholeTick);
            id = default;
            body = Array.Empty<byte>();
            return false;
        }

        public void OnRoomChanged()
        {
            DropGathered();
            _held.Clear();
            WholeTick = 0;
            _awaitedTick = 0;
            _heldBytes = 0;
            IsOnLane = false;
            _hasGivenUpWaiting = false;
            Lane?.NoteRoomChanged();
        }

        private bool IsWanted(S_PACKED_SNAPSHOT head) =>
            _world.Tick != 0 && head.Serial == _serial && head.Tick > _world.Tick && _gathered.Count < MostParts &&
            (_gathered.Count == 0 || head.Tick >= _gathered[0].Head.Tick);

        private void ApplyGathered(bool cameAsDatagrams)
        {
            S_PACKED_SNAPSHOT last = _gathered[^1].Head;
            bool isWhole = !last.More && last.Part + 1 == _gathered.Count;
            _reader.Apply(_gathered, isWhole);
            if (isWhole) WholeTick = last.Tick;
            IsOnLane = cameAsDatagrams;
            for (int index = 0; cameAsDatagrams && index < _gathered.Count; ++index)
                Lane?.Acknowledge(_gathered[index].Number);
            _afterSnapshot(_gathered[0]);
            DropGathered();
        }

        private SnapshotPart Spare() => _spare.Count > 0 ? _spare.Pop() : new SnapshotPart();

        private void DropGathered()
        {
            foreach (SnapshotPart part in _gathered) _spare.Push(part);
            _gathered.Clear();
        }
    }
}
