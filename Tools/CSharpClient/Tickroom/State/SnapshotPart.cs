using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>An S_PACKED_SNAPSHOT whose bytes go into buffers that are used again, where the generated class would allocate.</summary>
    internal sealed class SnapshotPart : IMessage
    {
        private const uint ChangesTag = (6 << 3) | 2;
        private const uint OwnStepTag = (11 << 3) | 2;

        /// <summary>All other fields.</summary>
        public S_PACKED_SNAPSHOT Head { get; } = new();

        public WireWriter Changes { get; } = new();

        /// <summary>Still encoded. Empty if it has none.</summary>
        public WireWriter OwnStep { get; } = new();

        /// <summary>Of its datagram.</summary>
        public ulong Number { get; set; }

        public string FullName => ((IMessage)Head).FullName;

        public void Clear()
        {
            ((IMessage)Head).Clear();
            Changes.Clear();
            OwnStep.Clear();
        }

        public bool MergeField(ref WireReader reader, uint tag)
        {
            if (tag is not (ChangesTag or OwnStepTag)) return ((IMessage)Head).MergeField(ref reader, tag);
            (tag == ChangesTag ? Changes : OwnStep).Replace(reader.ReadSpan());
            return true;
        }

        public void WriteTo(WireWriter writer)
        {
            ((IMessage)Head).WriteTo(writer);
            writer.Tag(ChangesTag).WriteBytes(Changes.Written);
            writer.Tag(OwnStepTag).WriteBytes(OwnStep.Written);
        }
    }
}
