using System;
using System.Buffers.Binary;
using System.Text;

namespace Tickroom
{
    /// <summary>Writes Protobuf's wire format, for generated code. It keeps its memory when it is cleared.</summary>
    public sealed class WireWriter
    {
        private byte[] _bytes = new byte[64];
        private int _length;

        public ReadOnlySpan<byte> Written => _bytes.AsSpan(0, _length);

        internal ArraySegment<byte> Segment => new(_bytes, 0, _length);

        public void Clear() => _length = 0;

        /// <summary>Writes the tag, and returns this writer for the value.</summary>
        public WireWriter Tag(uint tag)
        {
            WriteUInt64(tag);
            return this;
        }

        public void WriteUInt64(ulong value) => PutVarint(Extend(SizeOfVarint(value)), value);
        public void WriteInt64(long value) => WriteUInt64((ulong)value);
        public void WriteUInt32(uint value) => WriteUInt64(value);
        public void WriteInt32(int value) => WriteInt64(value);
        public void WriteBool(bool value) => WriteUInt32(value ? 1U : 0);
        public void WriteSInt32(int value) => WriteUInt32((uint)((value << 1) ^ (value >> 31)));
        public void WriteSInt64(long value) => WriteInt64((value << 1) ^ (value >> 63));
        public void WriteFixed32(uint value) => BinaryPrimitives.WriteUInt32LittleEndian(Extend(4), value);
        public void WriteFixed64(ulong value) => BinaryPrimitives.WriteUInt64LittleEndian(Extend(8), value);
        public void WriteSFixed32(int value) => WriteFixed32((uint)value);
        public void WriteSFixed64(long value) => WriteFixed64((ulong)value);
        public void WriteFloat(float value) => WriteSFixed32(BitConverter.SingleToInt32Bits(value));
        public void WriteDouble(double value) => WriteSFixed64(BitConverter.DoubleToInt64Bits(value));

        public void WriteString(string value)
        {
            int size = Encoding.UTF8.GetByteCount(value);
            WriteInt32(size);
            Encoding.UTF8.GetBytes(value, Extend(size));
        }

        public void WriteBytes(ReadOnlySpan<byte> value)
        {
            WriteInt32(value.Length);
            Append(value);
        }

        public void WriteMessage(IMessage message)
        {
            int start = BeginNested();
            message.WriteTo(this);
            EndNested(start);
        }

        public void WriteGroup(IMessage message, uint startTag)
        {
            message.WriteTo(this);
            Tag(startTag + 1);
        }

        /// <summary>Begins a value whose size is not known yet. Give the result to EndNested.</summary>
        public int BeginNested()
        {
            Extend(1);
            return _length;
        }

        public void EndNested(int start)
        {
            // One byte was left for the size. A longer one moves the value along.
            int size = _length - start;
            int more = SizeOfVarint((ulong)size) - 1;
            Extend(more);
            if (more > 0) Array.Copy(_bytes, start, _bytes, start + more, size);
            PutVarint(_bytes.AsSpan(start - 1, more + 1), (ulong)size);
        }

        internal void Append(ReadOnlySpan<byte> bytes) => bytes.CopyTo(Extend(bytes.Length));

        internal void Replace(ReadOnlySpan<byte> bytes)
        {
            Clear();
            Append(bytes);
        }

        /// <summary>Adds that many bytes, for the caller to fill.</summary>
        internal Span<byte> Extend(int count)
        {
            if (_length + count > _bytes.Length) Array.Resize(ref _bytes, Math.Max(_length + count, 2 * _bytes.Length));
            _length += count;
            return _bytes.AsSpan(_length - count, count);
        }

        private static int SizeOfVarint(ulong value)
        {
            int size = 1;
            for (; value >= 0x80; value >>= 7) ++size;
            return size;
        }

        private static void PutVarint(Span<byte> room, ulong value)
        {
            for (int index = 0; index < room.Length - 1; ++index, value >>= 7) room[index] = (byte)(value | 0x80);
            room[^1] = (byte)value;
        }
    }
}
