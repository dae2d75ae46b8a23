using System;
using System.Buffers.Binary;

namespace Tickroom
{
    /// <summary>
    /// The authenticator of RFC 8439, for blocks of sixteen bytes. It computes modulo 2^130 - 5, in five digits of 26
    /// bits, so that a sum of products fits in 64 bits.
    /// </summary>
    internal struct Poly1305
    {
        private const int DigitBits = 26;
        private const ulong DigitMask = (1UL << DigitBits) - 1;

        private readonly Digits _factor;
        private Digits _sum;

        /// <summary>From the first half of the one-time key.</summary>
        public Poly1305(ReadOnlySpan<byte> factor)
        {
            _factor = Digits.Of(BinaryPrimitives.ReadUInt64LittleEndian(factor) & 0x0FFFFFFC0FFFFFFF,
                BinaryPrimitives.ReadUInt64LittleEndian(factor[8..]) & 0x0FFFFFFC0FFFFFFC);
            _sum = default;
        }

        /// <summary>The last block is filled up with zeros.</summary>
        public void AddPadded(ReadOnlySpan<byte> bytes)
        {
            Span<byte> block = stackalloc byte[16];
            for (int start = 0; start < bytes.Length; start += block.Length)
            {
                block.Clear();
                bytes.Slice(start, Math.Min(block.Length, bytes.Length - start)).CopyTo(block);
                AddBlock(Digits.Of(block));
            }
        }

        /// <summary>With the second half of the one-time key.</summary>
        public readonly void Finish(ReadOnlySpan<byte> offset, Span<byte> tag)
        {
            // The sum is below twice the modulus. It has reached the modulus just if adding 5 carries into bit 130.
            // Then the remainder is the sum plus 5 without that bit, which lies beyond the tag anyway.
            Digits probe = _sum;
            probe.D0 += 5;
            probe.Carry();
            Digits total = Digits.Of(offset);
            total.Add(_sum);
            total.D0 += 5 * (probe.D4 >> DigitBits);
            total.Carry();
            BinaryPrimitives.WriteUInt64LittleEndian(tag, total.D0 | (total.D1 << 26) | (total.D2 << 52));
            BinaryPrimitives.WriteUInt64LittleEndian(tag[8..], (total.D2 >> 12) | (total.D3 << 14) | (total.D4 << 40));
        }

        private void AddBlock(Digits a)
        {
            // Each block has a one above its 128 bits.
            a.D4 += 1UL << 24;
            a.Add(_sum);
            // What would pass 2^130 comes back at the bottom, five times as large.
            Digits b = _factor;
            _sum.D0 = a.D0 * b.D0 + 5 * (a.D1 * b.D4 + a.D2 * b.D3 + a.D3 * b.D2 + a.D4 * b.D1);
            _sum.D1 = a.D0 * b.D1 + a.D1 * b.D0 + 5 * (a.D2 * b.D4 + a.D3 * b.D3 + a.D4 * b.D2);
            _sum.D2 = a.D0 * b.D2 + a.D1 * b.D1 + a.D2 * b.D0 + 5 * (a.D3 * b.D4 + a.D4 * b.D3);
            _sum.D3 = a.D0 * b.D3 + a.D1 * b.D2 + a.D2 * b.D1 + a.D3 * b.D0 + 5 * a.D4 * b.D4;
            _sum.D4 = a.D0 * b.D4 + a.D1 * b.D3 + a.D2 * b.D2 + a.D3 * b.D1 + a.D4 * b.D0;
            _sum.Carry();
            _sum.D0 += 5 * (_sum.D4 >> DigitBits);
            _sum.D4 &= DigitMask;
            _sum.Carry();
        }

        private struct Digits
        {
            public ulong D0, D1, D2, D3, D4;

            public static Digits Of(ReadOnlySpan<byte> block) => Of(
                BinaryPrimitives.ReadUInt64LittleEndian(block), BinaryPrimitives.ReadUInt64LittleEndian(block[8..]));

            public static Digits Of(ulong low, ulong high) => new()
            {
                D0 = low & DigitMask,
                D1 = (low >> 26) & DigitMask,
                D2 = ((low >> 52) | (high << 12)) & DigitMask,
                D3 = (high >> 14) & DigitMask,
                D4 = high >> 40,
            };

            public void Add(Digits other)
            {
                D0 += other.D0;
                D1 += other.D1;
                D2 += other.D2;
                D3 += other.D3;
                D4 += other.D4;
            }

            /// <summary>Leaves all but the highest within their 26 bits.</summary>
            public void Carry()
            {
                D1 += D0 >> DigitBits;
                D2 += D1 >> DigitBits;
                D3 += D2 >> DigitBits;
                D4 += D3 >> DigitBits;
                D0 &= DigitMask;
                D1 &= DigitMask;
                D2 &= DigitMask;
                D3 &= DigitMask;
            }
        }
    }
}
