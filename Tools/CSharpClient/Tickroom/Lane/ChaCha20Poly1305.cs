using System;
using System.Buffers.Binary;
using System.Security.Cryptography;

namespace Tickroom
{
    /// <summary>
    /// The cipher of RFC 8439. .NET Standard 2.1 has none, and the library takes no dependency. No branch or index
    /// depends on a secret.
    /// </summary>
    internal static class ChaCha20Poly1305
    {
        public const int KeyBytes = 32;
        public const int NonceBytes = 12;
        public const int TagBytes = 16;

        private const int BlockBytes = 64;

        /// <summary>
        /// The output is as long as the message and the tag. The header is authenticated, and not encrypted.
        /// </summary>
        public static void Seal(ReadOnlySpan<byte> key, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> header,
            ReadOnlySpan<byte> message, Span<byte> output)
        {
            Crypt(key, nonce, message, output);
            Authenticate(key, nonce, header, output[..message.Length], output[message.Length..]);
        }

        /// <summary>False, with nothing written, if the bytes are not as the key's holder made them.</summary>
        public static bool Open(ReadOnlySpan<byte> key, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> header,
            ReadOnlySpan<byte> input, Span<byte> message)
        {
            if (input.Length < TagBytes) return false;
            Span<byte> tag = stackalloc byte[TagBytes];
            Authenticate(key, nonce, header, input[..^TagBytes], tag);
            if (!CryptographicOperations.FixedTimeEquals(tag, input[^TagBytes..])) return false;
            Crypt(key, nonce, input[..^TagBytes], message);
            return true;
        }

        // Block 0 is the tag's key, so the message's stream begins at 1.
        private static void Crypt(ReadOnlySpan<byte> key, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> input,
            Span<byte> output)
        {
            Span<byte> stream = stackalloc byte[BlockBytes];
            for (int index = 0; index < input.Length; ++index)
            {
                if (index % BlockBytes == 0) MakeBlock(key, nonce, (uint)(1 + index / BlockBytes), stream);
                output[index] = (byte)(input.At(index) ^ stream[index % BlockBytes]);
            }
        }

        private static void Authenticate(ReadOnlySpan<byte> key, ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> header,
            ReadOnlySpan<byte> encrypted, Span<byte> tag)
        {
            Span<byte> block = stackalloc byte[BlockBytes];
            MakeBlock(key, nonce, 0, block);
            Span<byte> lengths = stackalloc byte[16];
            BinaryPrimitives.WriteInt64LittleEndian(lengths, header.Length);
            BinaryPrimitives.WriteInt64LittleEndian(lengths[8..], encrypted.Length);

            var sum = new Poly1305(block[..16]);
            sum.AddPadded(header);
            sum.AddPadded(encrypted);
            sum.AddPadded(lengths);
            sum.Finish(block[16..32], tag);
        }

        private static void MakeBlock(ReadOnlySpan<byte> key, ReadOnlySpan<byte> nonce, uint counter, Span<byte> block)
        {
            Span<uint> start = stackalloc uint[16];
            // "expand 32-byte k"
            start[0] = 0x61707865;
            start[1] = 0x3320646E;
            start[2] = 0x79622D32;
            start[3] = 0x6B206574;
            for (int word = 0; word < 8; ++word)
                start[4 + word] = BinaryPrimitives.ReadUInt32LittleEndian(key[(4 * word)..]);
            start[12] = counter;
            for (int word = 0; word < 3; ++word)
                start[13 + word] = BinaryPrimitives.ReadUInt32LittleEndian(nonce[(4 * word)..]);

            Span<uint> state = stackalloc uint[16];
            start.CopyTo(state);
            // The sixteen words are a square. Even rounds stir its columns, and odd ones its diagonals.
            for (int round = 0; round < 20; ++round)
            {
                int slant = round % 2;
                for (int column = 0; column < 4; ++column)
                {
                    Stir(ref state[column],
                        ref state[4 + (column + slant) % 4],
                        ref state[8 + (column + 2 * slant) % 4],
                        ref state[12 + (column + 3 * slant) % 4]);
                }
            }
            for (int word = 0; word < 16; ++word)
                BinaryPrimitives.WriteUInt32LittleEndian(block[(4 * word)..], state[word] + start[word]);
        }

        private static void Stir(ref uint a, ref uint b, ref uint c, ref uint d)
        {
            a += b;
            d = Rotate(d ^ a, 16);
            c += d;
            b = Rotate(b ^ c, 12);
            a += b;
            d = Rotate(d ^ a, 8);
            c += d;
            b = Rotate(b ^ c, 7);
        }

        private static uint Rotate(uint word, int count) => (word << count) | (word >> (32 - count));
    }
}
