using System;
using System.Linq;
using System.Net.Security;
using System.Security.Authentication;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text.RegularExpressions;

namespace Tickroom
{
    internal static class Trust
    {
        private const string ServerAuthentication = "1.3.6.1.5.5.7.3.1";

        /// <summary>A check that trusts only those authorities. Null, for the system's check, without any.</summary>
        public static RemoteCertificateValidationCallback? Only(string pem, string host)
        {
            if (pem == "") return null;
            X509Certificate2[] authorities = Regex.Matches(pem, "-----BEGIN CERTIFICATE-----([^-]*)-----END")
                .Select(found => new X509Certificate2(Convert.FromBase64String(found.Groups[1].Value))).ToArray();
            if (authorities.Length == 0) throw new AuthenticationException("TlsAuthorities holds no PEM certificate");
            return (_, certificate, presented, errors) =>
            {
                if (certificate == null || (errors & ~SslPolicyErrors.RemoteCertificateChainErrors) != 0) return false;
                using var leaf = new X509Certificate2(certificate);
                // Mono stops at an authority that it does not know, and then reports no wrong name.
                return LeadsTo(authorities, leaf, presented) && IsForAServer(leaf) && HostNames.Include(leaf, host);
            };
        }

        // Mono's chain ignores its ApplicationPolicy. A certificate that names no uses has them all.
        private static bool IsForAServer(X509Certificate2 leaf) =>
            leaf.Extensions.OfType<X509EnhancedKeyUsageExtension>()
                .All(uses => uses.EnhancedKeyUsages.Cast<Oid>().Any(use => use.Value == ServerAuthentication));

        // .NET Standard cannot be given other roots. So the chain is built with any root, which must then be one of
        // ours.
        private static bool LeadsTo(X509Certificate2[] authorities, X509Certificate2 leaf, X509Chain? presented)
        {
            bool IsOurs(X509Certificate2 it) =>
                authorities.Any(authority => authority.RawData.SequenceEqual(it.RawData));
            // One that is trusted by itself needs no chain, which Mono cannot build for an elliptic curve.
            if (IsOurs(leaf)) return leaf.NotBefore <= DateTime.Now && DateTime.Now <= leaf.NotAfter;

            using var chain = new X509Chain();
            chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
            chain.ChainPolicy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
            chain.ChainPolicy.ApplicationPolicy.Add(new Oid(ServerAuthentication));
            chain.ChainPolicy.ExtraStore.AddRange(authorities);
            for (int index = 1; index < presented?.ChainElements.Count; ++index)
                chain.ChainPolicy.ExtraStore.Add(presented.ChainElements[index].Certificate);
            return chain.Build(leaf) && IsOurs(chain.ChainElements[chain.ChainElements.Count - 1].Certificate);
        }
    }
}
