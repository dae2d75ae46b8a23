using System;
using System.Buffers.Binary;
using System.IO;

namespace Tickroom
{
    /// <summary>Cuts the connection's stream into packets.</summary>
    internal sealed class FrameReader
    {
        public const int HeaderBytes = 4;
        public const int MostBodyBytes = ushort.MaxValue - HeaderBytes;

        private byte[] _bytes = new byte[4096];
        private int _start;
        private int _end;

        /// <summary>Appends a frame. Throws ArgumentException for a body that none can hold.</summary>
        public static void Write(WireWriter into, ushort id, ReadOnlySpan<byte> body)
        {
            if (body.Length > MostBodyBytes)
                throw new ArgumentException($"it has {body.Length} bytes, and a packet holds {MostBodyBytes}");
            into.WriteFixed32((uint)(HeaderBytes + body.Length) | ((uint)id << 16));
            into.Append(body);
        }

        public void Clear() => _start = _end = 0;

        public void Add(ReadOnlySpan<byte> bytes)
        {
            Array.Copy(_bytes, _start, _bytes, 0, _end - _start);
            _end -= _start;
            _start = 0;
            if (_end + bytes.Length > _bytes.Length) Array.Resize(ref _bytes, 2 * (_end + bytes.Length));
            bytes.CopyTo(_bytes.AsSpan(_end));
            _end += bytes.Length;
        }

        /// <summary>The body lasts until the next Add.</summary>
        public bool TryTake(out ushort id, out ReadOnlySpan<byte> body)
        {
            id = 0;
            body = default;
            ReadOnlySpan<byte> rest = _bytes.AsSpan(_start, _end - _start);
            if (rest.Length < HeaderBytes) return false;
            int size = BinaryPrimitives.ReadUInt16LittleEndian(rest);
            if (size < HeaderBytes) throw new InvalidDataException("a frame that is shorter than its header");
            if (size > rest.Length) return false;
            id = BinaryPrimitives.ReadUInt16LittleEndian(rest[2..]);
            body = rest[HeaderBytes..size];
            _start += size;
            return true;
        }
    }
}
