using System;
using System.IO;

namespace Tickroom
{
    /// <summary>The codes that docs/protocol.md lists under "The bits of changes".</summary>
    internal ref struct BitReader
    {
        private const int LongestNumberBits = 33;

        private readonly ReadOnlySpan<byte> _bytes;
        private int _position;

        public BitReader(ReadOnlySpan<byte> bytes)
        {
            _bytes = bytes;
            _position = 0;
        }

        /// <summary>Whether no more is left than the zeros that fill the last byte.</summary>
        public readonly bool IsAtEnd
        {
            get
            {
                int left = 8 * _bytes.Length - _position;
                return left == 0 || (left < 8 && _bytes.At(_bytes.Length - 1) >> (8 - left) == 0);
            }
        }

        /// <summary>0, 1, 2, 3, 4 become 0, 1, -1, 2, -2.</summary>
        public static int Signed(long code) => -WireReader.Unzigzag((uint)code);

        public bool Bit()
        {
            if (_position == 8 * _bytes.Length) throw new InvalidDataException("changes that end too soon");
            return ((_bytes.At(_position >> 3) >> (_position++ & 7)) & 1) != 0;
        }

        public long Bits(int count)
        {
            long value = 0;
            for (int index = 0; index < count; ++index) value |= Bit() ? 1L << index : 0;
            return value;
        }

        public long Golomb(int order)
        {
            int below = order;
            while (!Bit()) ++below;
            if (below > LongestNumberBits) throw new InvalidDataException("a change with a number that is too long");
            return (1L << below) + Bits(below) - (1L << order);
        }

        public int Jump()
        {
            if (Bit()) return 1;
            return Signed(Bit() ? 2 + Bits(3) : 10 + Golomb(7));
        }
    }
}
