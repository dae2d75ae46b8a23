using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// An S_PACKED_SNAPSHOT whose bytes go into buffers that are used again, where the generated class would allocate.
    /// </summary>
    internal sealed class SnapshotPart : IMessage
    {
        private const uint ThingsTag = (4 << 3) | 2;
        private const uint ChangesTag = (6 << 3) | 2;
        private const uint OwnStepTag = (11 << 3) | 2;

        /// <summary>All other fields.</summary>
        public S_PACKED_SNAPSHOT Head { get; } = new();

        /// <summary>Still encoded, each after its size.</summary>
        public WireWriter Things { get; } = new();

        public WireWriter Changes { get; } = new();

        /// <summary>Still encoded. Empty if it has none.</summary>
        public WireWriter OwnStep { get; } = new();

        /// <summary>Of its datagram.</summary>
        public ulong Number { get; set; }

        public string FullName => ((IMessage)Head).FullName;

        public void Clear()
        {
            ((IMessage)Head).Clear();
            Things.Clear();
            Changes.Clear();
            OwnStep.Clear();
        }

        public bool MergeField(ref WireReader reader, uint tag)
        {
            if (tag == ThingsTag) Things.WriteBytes(reader.ReadSpan());
            else if (tag == ChangesTag) Changes.Replace(reader.ReadSpan());
            else if (tag == OwnStepTag) OwnStep.Replace(reader.ReadSpan());
            else return ((IMessage)Head).MergeField(ref reader, tag);
            return true;
        }

        public void WriteTo(WireWriter writer)
        {
            ((IMessage)Head).WriteTo(writer);
            for (var things = new WireReader(Things.Written); !things.IsAtEnd;)
                writer.Tag(ThingsTag).WriteBytes(things.ReadSpan());
            writer.Tag(ChangesTag).WriteBytes(Changes.Written);
            writer.Tag(OwnStepTag).WriteBytes(OwnStep.Written);
        }
    }
}
