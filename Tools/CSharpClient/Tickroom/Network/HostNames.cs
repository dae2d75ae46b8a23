using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Security.Cryptography.X509Certificates;
using System.Text;

namespace Tickroom
{
    /// <summary>The hosts that a certificate is for. .NET Standard has no reader for them.</summary>
    internal static class HostNames
    {
        private const string SubjectAlternativeName = "2.5.29.17";
        private const byte DnsNameTag = 0x82;
        private const byte AddressTag = 0x87;

        public static bool Include(X509Certificate2 certificate, string host)
        {
            if (IPAddress.TryParse(host, out IPAddress? address))
                return NamesOf(certificate, AddressTag).Any(address.GetAddressBytes().SequenceEqual);
            List<string> names = NamesOf(certificate, DnsNameTag).Select(Encoding.ASCII.GetString).ToList();
            // As in OpenSSL, the common name counts only if there is no other.
            if (names.Count == 0) names.Add(certificate.GetNameInfo(X509NameType.SimpleName, false));
            // A star stands for the whole first label.
            int dot = host.IndexOf('.', StringComparison.Ordinal);
            string wildcard = dot > 0 ? "*" + host[dot..] : host;
            return names.Intersect(new[] { host, wildcard }, StringComparer.OrdinalIgnoreCase).Any();
        }

        // The extension is one DER sequence, with a value for each name.
        private static IEnumerable<byte[]> NamesOf(X509Certificate2 certificate, byte tag) =>
            certificate.Extensions[SubjectAlternativeName] is { } extension
                ? ValuesOf(ValuesOf(extension.RawData).Single().Bytes).Where(it => it.Tag == tag).Select(it => it.Bytes)
                : Enumerable.Empty<byte[]>();

        // Each is a tag, a size and that many bytes. Bad bytes throw, which fails the connection.
        private static IEnumerable<(byte Tag, byte[] Bytes)> ValuesOf(byte[] der)
        {
            for (int next = 0; next < der.Length;)
            {
                byte tag = der[next++];
                int size = der[next++];
                if (size >= 0x80)
                {
                    // The low bits say how many bytes the size takes.
                    int end = next + (size & 0x7F);
                    for (size = 0; next < end; ++next) size = checked(256 * size + der[next]);
                }
                yield return (tag, der.AsSpan(next, size).ToArray());
                next += size;
            }
        }
    }
}
