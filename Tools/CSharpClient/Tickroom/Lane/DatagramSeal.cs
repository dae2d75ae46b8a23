using System;
using System.Buffers.Binary;
using System.IO;

namespace Tickroom
{
    /// <summary>Which datagrams of some kind have come, among the newest.</summary>
    internal struct DatagramWindow
    {
        private const ulong Size = 64;

        public ulong Newest { get; private set; }

        /// <summary>Bit 0 is for the one before the newest.</summary>
        public ulong Earlier { get; private set; }

        /// <summary>False for one that has come, or that is too old to tell.</summary>
        public readonly bool IsNew(ulong number) =>
            number > Newest ||
            (number < Newest && Newest - number <= Size && ((Earlier >> (int)(Newest - number - 1)) & 1) == 0);

        public void Add(ulong number)
        {
            if (number > Newest)
            {
                Earlier = number - Newest > Size ? 0 : ((Earlier << 1) | 1) << (int)(number - Newest - 1);
                Newest = number;
            }
            else if (IsNew(number))
            {
                Earlier |= 1UL << (int)(Newest - number - 1);
            }
        }
    }

    /// <summary>The client's end of the envelope that docs/protocol.md describes under "Sealing".</summary>
    internal sealed class DatagramSeal
    {
        public const int MostBytes = 1200;
        public const int MostMessageBytes = MostBytes - 4 - 10 - ChaCha20Poly1305.TagBytes;

        private readonly Wire.Lane _offer;
        private readonly WireWriter _sealed = new();
        private readonly byte[] _opened = new byte[MostBytes];
        private readonly byte[] _nonce = new byte[ChaCha20Poly1305.NonceBytes];
        private ulong _lastSealed;
        private DatagramWindow _seen;

        public DatagramSeal(Wire.Lane offer)
        {
            const int KeyBytes = ChaCha20Poly1305.KeyBytes;
            if (offer.ClientKey.Length != KeyBytes || offer.ServerKey.Length != KeyBytes)
                throw new InvalidDataException("a lane whose keys have the wrong size");
            _offer = offer;
        }

        /// <summary>The result lasts until the next call.</summary>
        public ReadOnlySpan<byte> Seal(ReadOnlySpan<byte> message)
        {
            _sealed.Clear();
            _sealed.WriteFixed32(_offer.Id);
            _sealed.WriteUInt64(++_lastSealed);
            int headerBytes = _sealed.Written.Length;
            Span<byte> output = _sealed.Extend(message.Length + ChaCha20Poly1305.TagBytes);
            ReadOnlySpan<byte> header = _sealed.Written[..headerBytes];
            ChaCha20Poly1305.Seal(_offer.ClientKey, NonceOf(_lastSealed), header, message, output);
            return _sealed.Written;
        }

        /// <summary>Returns its number, or 0 for one that is forged, damaged, repeated or too old.</summary>
        public ulong Open(ReadOnlySpan<byte> datagram, out ReadOnlySpan<byte> message)
        {
            message = default;
            if (datagram.Length is <= ChaCha20Poly1305.TagBytes or > MostBytes) return 0;
            // Anyone can send these bytes, so a bad number must not cost an exception.
            int headerBytes = 1;
            while (headerBytes <= 10 && datagram.At(headerBytes - 1) >= 0x80) ++headerBytes;
            if (headerBytes > 10) return 0;
            ulong number = new WireReader(datagram).ReadUInt64();
            ReadOnlySpan<byte> rest = datagram[headerBytes..];
            if (number == 0 || !_seen.IsNew(number)) return 0;
            if (!ChaCha20Poly1305.Open(_offer.ServerKey, NonceOf(number), datagram[..headerBytes], rest, _opened))
                return 0;
            _seen.Add(number);
            message = _opened.AsSpan(0, rest.Length - ChaCha20Poly1305.TagBytes);
            return number;
        }

        private byte[] NonceOf(ulong number)
        {
            BinaryPrimitives.WriteUInt64LittleEndian(_nonce.AsSpan(4), number);
            return _nonce;
        }
    }
}
