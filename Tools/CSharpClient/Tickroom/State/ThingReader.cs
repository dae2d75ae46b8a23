using System;
using System.Text;

namespace Tickroom
{
    /// <summary>
    /// Parses a thing into lists that are used again. A thing is sent whole when one of its texts changes, as an
    /// animator's state does all the time. So the last texts are kept too, and one that comes again costs no new
    /// string.
    /// </summary>
    internal sealed class ThingReader : IMessage
    {
        private const uint TextsTag = (4 << 3) | 2;

        private readonly Wire.Thing _thing = new();
        // By a hash of the bytes. A text takes the place of the last one with its hash.
        private readonly (byte[]? Bytes, string Text)[] _texts = new (byte[]?, string)[1024];

        public string FullName => ((IMessage)_thing).FullName;

        /// <summary>The result lasts until the next call.</summary>
        public Wire.Thing Read(ReadOnlySpan<byte> bytes) => this.Parse(bytes)._thing;

        public void Clear() => ((IMessage)_thing).Clear();

        public bool MergeField(ref WireReader reader, uint tag)
        {
            if (tag != TextsTag) return ((IMessage)_thing).MergeField(ref reader, tag);
            ReadOnlySpan<byte> bytes = reader.ReadSpan();
            uint hash = 0;
            for (int index = 0; index < bytes.Length; ++index) hash = hash * 31 + bytes.At(index);
            ref (byte[]? Bytes, string Text) kept = ref _texts[hash % _texts.Length];
            if (kept.Bytes == null || !bytes.SequenceEqual(kept.Bytes))
                kept = (bytes.ToArray(), Encoding.UTF8.GetString(bytes));
            _thing.Texts.Add(kept.Text);
            return true;
        }

        public void WriteTo(WireWriter writer) => ((IMessage)_thing).WriteTo(writer);
    }
}
