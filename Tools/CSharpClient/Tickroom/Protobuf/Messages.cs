using System;

namespace Tickroom
{
    /// <summary>A Protobuf message. The packet generator writes the classes.</summary>
    public interface IMessage
    {
        /// <summary>With its package, such as sample.DashState.</summary>
        string FullName { get; }

        void Clear();

        /// <summary>
        /// Reads the value that follows the tag. False, with nothing read, for a tag that it does not know.
        /// </summary>
        bool MergeField(ref WireReader reader, uint tag);

        void WriteTo(WireWriter writer);
    }

    public static class Messages
    {
        /// <summary>
        /// Replaces the message's contents, and returns it. Fields that it does not know are skipped.
        /// </summary>
        /// <exception cref="System.IO.InvalidDataException">The bytes are no Protobuf message.</exception>
        public static T Parse<T>(this T message, ReadOnlySpan<byte> bytes) where T : class, IMessage
        {
            message.Clear();
            new WireReader(bytes).MergeAll(message);
            return message;
        }

        public static byte[] ToBytes(this IMessage message)
        {
            var writer = new WireWriter();
            message.WriteTo(writer);
            return writer.Written.ToArray();
        }
    }

    /// <summary>One call of a game's service. The packet generator writes one for each.</summary>
    public sealed class Method<TRequest, TReply> where TRequest : class, IMessage where TReply : class, IMessage
    {
        public Method(string name, Func<TReply> makeReply)
        {
            Name = name;
            MakeReply = makeReply;
        }

        /// <summary>package.Service/Method.</summary>
        public string Name { get; }

        // A function, since `new T()` would go through reflection.
        internal Func<TReply> MakeReply { get; }
    }
}
