using System;
using System.Collections.Generic;
using System.IO;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// Applies S_PACKED_SNAPSHOT to a world. It allocates only for a thing that enters, or that gains or loses a
    /// component.
    /// </summary>
    internal sealed class PackedReader
    {
        private const long OldestBaseline = 31;
        private const long Stopped = 3;

        private readonly World _world;
        private readonly ThingReader _things = new();
        private readonly List<int> _quiet = new();
        private int[] _zeros = Array.Empty<int>();

        public PackedReader(World world) => _world = world;

        /// <summary>The parts are those that have come of one snapshot, in order.</summary>
        public void Apply(List<SnapshotPart> parts, bool isWhole)
        {
            S_PACKED_SNAPSHOT first = parts[0].Head;
            if (first.Tick <= _world.Tick) throw new InvalidDataException("a snapshot that is no later than the last");
            _world.Tick = first.Tick;
            _world.IsPartial = first.Partial || !isWhole;
            if (first.Part == 0) _world.SetOwn(first.LastInput, first.X, first.Y, first.Character);
            foreach (uint id in first.Left) _world.Remove(id);
            foreach (SnapshotPart part in parts)
            {
                ApplyThings(part.Head, part.Things.Written);
                ApplyChanges(part.Changes.Written);
            }
        }

        private void ApplyThings(S_PACKED_SNAPSHOT part, ReadOnlySpan<byte> encoded)
        {
            var things = new WireReader(encoded);
            foreach (uint entered in part.Entered)
            {
                Wire.Thing sent = _things.Read(things.ReadSpan());
                uint id = sent.Id;
                if (entered > part.Tick) throw new InvalidDataException("a thing that never entered");
                uint enteredAt = entered == 0 ? _world.Known(id).History.EnteredAt : part.Tick + 1 - entered;
                if (_world.Find(id)?.History.EnteredAt != enteredAt) _world.Remove(id);
                Thing thing = _world.Put(sent);
                thing.History.EnteredAt = enteredAt;
                thing.History.Add(part.Tick, thing.Numbers);
            }
            if (!things.IsAtEnd) throw new InvalidDataException("things without the ticks at which they entered");
        }

        private void ApplyChanges(ReadOnlySpan<byte> changes)
        {
            if (changes.IsEmpty) return;
            var bits = new BitReader(changes);
            uint busy = (uint)bits.Golomb(4);
            long id = 0;
            long newer = 1;
            long older = 2;
            while (!bits.IsAtEnd)
            {
                ++id;
                if (!bits.Bit())
                {
                    id += bits.Golomb(2);
                    if (!bits.Bit()) (newer, older) = ReadAges(ref bits);
                }
                Thing thing = _world.Known((uint)Math.Min(id, uint.MaxValue));
                ReadChange(ref bits, thing, busy, newer, older);
                thing.History.Add(_world.Tick, thing.Numbers);
            }
        }

        private static (long Newer, long Older) ReadAges(ref BitReader bits)
        {
            long newer = bits.Golomb(1);
            long between = bits.Golomb(1);
            if (newer + between > OldestBaseline || (newer == 0 && between != 0))
                throw new InvalidDataException("a change from baselines that cannot be");
            return (newer, between == 0 ? 0 : newer + between);
        }

        private void ReadChange(ref BitReader bits, Thing thing, uint busy, long newerAge, long olderAge)
        {
            int[] numbers = thing.Numbers;
            if (_zeros.Length < numbers.Length) _zeros = new int[numbers.Length];
            Span<int> newer = newerAge == 0 ? _zeros : thing.History.At(_world.Tick - newerAge);
            Span<int> older = olderAge == 0 ? newer : thing.History.At(_world.Tick - olderAge);
            if (Math.Min(newer.Length, older.Length) < numbers.Length)
                throw new InvalidDataException("a change from a state that does not fit its thing");
            _quiet.Clear();
            for (int index = 0; index < numbers.Length; ++index)
            {
                numbers[index] = newer[index];
                int moved = newer[index] - older[index];
                if (moved is < -1 or > 1)
                {
                    long code = bits.Golomb(newerAge > 1 ? 1 : 0);
                    if (code == Stopped) continue;
                    int ahead = (int)(moved * newerAge / (olderAge - newerAge));
                    numbers[index] += ahead + BitReader.Signed(code < Stopped ? code : code - 1);
                }
                else if (index >= 32 || ((busy >> index) & 1) == 0)
                {
                    _quiet.Add(index);
                }
                else if (bits.Bit())
                {
                    numbers[index] += bits.Jump();
                }
            }
            for (long place = 0; bits.Bit(); ++place)
            {
                place += bits.Golomb(0);
                if (place >= _quiet.Count) throw new InvalidDataException("a change that does not fit its thing");
                numbers[_quiet[(int)place]] += bits.Jump();
            }
        }
    }
}
