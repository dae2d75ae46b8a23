using System;
using System.Buffers.Binary;
using System.IO;
using System.Text;

namespace Tickroom
{
    /// <summary>
    /// Reads Protobuf's wire format, for generated code. It throws InvalidDataException for bad bytes.
    /// </summary>
    public ref struct WireReader
    {
        // As in protoc's own code. It keeps a message that nests without end from overflowing the stack.
        private const int MostDepth = 100;

        private ReadOnlySpan<byte> _rest;
        private int _depth;

        public WireReader(ReadOnlySpan<byte> bytes)
        {
            _rest = bytes;
            _depth = 0;
        }

        public readonly bool IsAtEnd => _rest.IsEmpty;

        internal readonly int RestLength => _rest.Length;

        public uint ReadTag()
        {
            ulong tag = ReadUInt64();
            return tag is >= 8 and <= uint.MaxValue ? (uint)tag : throw Bad("a field's number is out of range");
        }

        public ulong ReadUInt64()
        {
            ulong value = 0;
            for (int shift = 0; shift < 70; shift += 7)
            {
                byte next = Take(1).At(0);
                value |= (ulong)(next & 0x7F) << shift;
                if (next < 0x80) return value;
            }
            throw Bad("a number has more than ten bytes");
        }

        public long ReadInt64() => (long)ReadUInt64();
        public uint ReadUInt32() => (uint)ReadUInt64();
        public int ReadInt32() => (int)ReadUInt64();
        public bool ReadBool() => ReadUInt64() != 0;
        public int ReadSInt32() => Unzigzag(ReadUInt32());
        public uint ReadFixed32() => BinaryPrimitives.ReadUInt32LittleEndian(Take(4));
        public ulong ReadFixed64() => BinaryPrimitives.ReadUInt64LittleEndian(Take(8));
        public int ReadSFixed32() => (int)ReadFixed32();
        public long ReadSFixed64() => (long)ReadFixed64();
        public float ReadFloat() => BitConverter.Int32BitsToSingle(ReadSFixed32());
        public double ReadDouble() => BitConverter.Int64BitsToDouble(ReadSFixed64());
        public string ReadString() => Encoding.UTF8.GetString(ReadSpan());
        public byte[] ReadBytes() => ReadSpan().ToArray();

        public long ReadSInt64()
        {
            ulong word = ReadUInt64();
            return (long)(word >> 1) ^ -(long)(word & 1);
        }

        /// <summary>A reader of the next value's own bytes: a packed list, or the entry of a map.</summary>
        public WireReader ReadNested() => new(ReadSpan()) { _depth = Deeper() };

        public T ReadMessage<T>(T message) where T : class, IMessage
        {
            ReadNested().MergeAll(message);
            return message;
        }

        public T ReadGroup<T>(T message, uint startTag) where T : class, IMessage
        {
            MergeGroup(message, startTag);
            return message;
        }

        public void Skip(uint tag)
        {
            switch (tag & 7)
            {
                case 0: ReadUInt64(); break;
                case 1: Take(8); break;
                case 2: ReadSpan(); break;
                case 3: MergeGroup(null, tag); break;
                case 5: Take(4); break;
                default: throw Bad("a field has no known wire type");
            }
        }

        internal static int Unzigzag(uint word) => (int)(word >> 1) ^ -(int)(word & 1);

        internal ReadOnlySpan<byte> ReadSpan() => Take((int)Math.Min(ReadUInt64(), int.MaxValue));

        internal void MergeAll(IMessage message)
        {
            while (!IsAtEnd)
            {
                uint tag = ReadTag();
                if (!message.MergeField(ref this, tag)) Skip(tag);
            }
        }

        private void MergeGroup(IMessage? message, uint startTag)
        {
            _depth = Deeper();
            for (uint tag = ReadTag(); tag != startTag + 1; tag = ReadTag())
            {
                if (message == null || !message.MergeField(ref this, tag)) Skip(tag);
            }
            --_depth;
        }

        private readonly int Deeper() => _depth < MostDepth ? _depth + 1 : throw Bad("it nests more than 100 deep");

        private ReadOnlySpan<byte> Take(int count)
        {
            if (count > _rest.Length) throw Bad("it ends too soon");
            ReadOnlySpan<byte> taken = _rest[..count];
            _rest = _rest[count..];
            return taken;
        }

        private static InvalidDataException Bad(string why) => new("a message that does not parse: " + why);
    }
}
