using System;
using System.Collections;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using static Tickroom.Tests.Program;

namespace Tickroom.Tests
{
    internal static class Codecs
    {
        // It is used again for each line, which tests Clear.
        private static readonly Kinds.OfField.Everything Message = new();

        /// <summary>Gives the message as it encodes it, and its values, or "bad".</summary>
        public static string Recode(string hex)
        {
            try
            {
                Message.Parse(FromHex(hex));
            }
            catch (InvalidDataException)
            {
                return "bad";
            }
            return ToHex(Message.ToBytes()) + " " + Describe(Message);
        }

        /// <summary>The line has a key, a nonce, a header and a message.</summary>
        public static string Seal(string line)
        {
            byte[][] given = line.Split(' ').Select(FromHex).ToArray();
            byte[] output = new byte[given[3].Length + ChaCha20Poly1305.TagBytes];
            ChaCha20Poly1305.Seal(given[0], given[1], given[2], given[3], output);

            byte[] opened = new byte[given[3].Length];
            bool opens = ChaCha20Poly1305.Open(given[0], given[1], given[2], output, opened);
            Check(opens && opened.SequenceEqual(given[3]), "it opens");
            byte[] damaged = output.ToArray();
            damaged[given[0][0] % damaged.Length] ^= 4;
            Check(!ChaCha20Poly1305.Open(given[0], given[1], given[2], damaged, opened), "a damaged one does not open");
            return ToHex(output);
        }

        // An error that reading and writing share would survive a round trip, so the values are compared too.
        private static string Describe(object? value) => value switch
        {
            null => "none",
            bool flag => flag ? "1" : "0",
            float number => ToHex(BitConverter.GetBytes(number)),
            double number => ToHex(BitConverter.GetBytes(number)),
            string text => ToHex(Encoding.UTF8.GetBytes(text)),
            byte[] bytes => ToHex(bytes),
            Enum name => name.ToString("D"),
            IDictionary map => Join(map.Keys.Cast<object>()
                .Select(key => Describe(key) + ":" + Describe(map[key]))
                .OrderBy(it => it, StringComparer.Ordinal)),
            IList list => Join(list.Cast<object>().Select(Describe)),
            IMessage => Join(value.GetType().GetProperties()
                .OrderBy(it => it.MetadataToken)
                .Select(it => Describe(it.GetValue(value)))),
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };

        private static string Join(System.Collections.Generic.IEnumerable<string> parts) =>
            "(" + string.Join(",", parts) + ")";
    }
}
