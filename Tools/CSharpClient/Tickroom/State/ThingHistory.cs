using System;
using System.IO;

namespace Tickroom
{
    /// <summary>The states of a thing on which a packed snapshot may still build.</summary>
    internal sealed class ThingHistory
    {
        private const int States = 32;

        // Two rings. A state's place in both is its count modulo their size.
        private readonly uint[] _ticks = new uint[States];
        private int[] _numbers = Array.Empty<int>();
        private long _count;

        /// <summary>The tick at which the thing entered the view, by the server's count.</summary>
        public uint EnteredAt { get; set; }

        /// <summary>A thing whose number of integers has changed starts afresh.</summary>
        public void Add(uint tick, int[] numbers)
        {
            if (_numbers.Length != States * numbers.Length)
            {
                _numbers = new int[States * numbers.Length];
                _count = 0;
            }
            int place = (int)(_count++ % States);
            _ticks[place] = tick;
            numbers.CopyTo(_numbers, place * numbers.Length);
        }

        /// <summary>The numbers of the newest state that is no later than the tick.</summary>
        public Span<int> At(long tick)
        {
            int size = _numbers.Length / States;
            for (long index = _count - 1; index >= Math.Max(_count - States, 0); --index)
            {
                int place = (int)(index % States);
                if (_ticks[place] <= tick) return _numbers.AsSpan(place * size, size);
            }
            throw new InvalidDataException("a change from a state that the client never had");
        }
    }
}
