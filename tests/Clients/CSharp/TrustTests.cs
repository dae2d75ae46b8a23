using System;
using System.Net.Security;
using System.Security.Cryptography.X509Certificates;
using static Tickroom.Tests.Program;

namespace Tickroom.Tests
{
    internal static partial class RequestTests
    {
        // Each has signed itself, and lasts until 2120. Their extended key usages differ. Both have the common name
        // "a", and are for one.test, *.many.test, 127.0.0.1 and ::1.
        private const string ServerCertificate =
            "MIIBejCCAR+gAwIBAgIBATAKBggqhkjOPQQDAjAMMQowCAYDVQQDDAFhMCAXDTIwMDEwMTAwMDAwMFoYDzIxMjAwMTAxMDAwMDAw" +
            "WjAMMQowCAYDVQQDDAFhMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEwzEMqzmc/TaKiPo1L9lLfnWxCaZm3mx7JGIQ1GZyIi3K" +
            "qg+S1gRxgbD2KPz3bWN6+zc1sZ5fXXcCOUyBcbun8qNwMG4wEwYDVR0lBAwwCgYIKwYBBQUHAwEwOAYDVR0RBDEwL4IIb25lLnRl" +
            "c3SCCyoubWFueS50ZXN0hwR/AAABhxAAAAAAAAAAAAAAAAAAAAABMB0GA1UdDgQWBBS+VZ6YFFA1/TgQHRUegChNLGxvrjAKBggq" +
            "hkjOPQQDAgNJADBGAiEAknrbCSpFEVE+7bqGVby2koa+gtS596Hx4Uc7IwjUyuICIQCtyNBW5Yf9syLm9T3rWYsfoYF86t9xbr08" +
            "sNy3RSH4Zg==";
        private const string ClientCertificate =
            "MIIBeDCCAR+gAwIBAgIBATAKBggqhkjOPQQDAjAMMQowCAYDVQQDDAFhMCAXDTIwMDEwMTAwMDAwMFoYDzIxMjAwMTAxMDAwMDAw" +
            "WjAMMQowCAYDVQQDDAFhMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEZWB+DWqLIPNql2zv0ytHRymIJk53IHpOhXu4Zl7RgyuQ" +
            "Lg/PNYxZW5s1NoiFM+un90RqzilxvnIthxrNt8ry56NwMG4wEwYDVR0lBAwwCgYIKwYBBQUHAwIwOAYDVR0RBDEwL4IIb25lLnRl" +
            "c3SCCyoubWFueS50ZXN0hwR/AAABhxAAAAAAAAAAAAAAAAAAAAABMB0GA1UdDgQWBBTlpQHuZZu9CiPMBdyeAZXQ8qrb1DAKBggq" +
            "hkjOPQQDAgNHADBEAiB+QMKJ4KjjQ8jeWZdmHF9M7EhpDpr8f8vIIGhWnFZHeAIgbKELoTHkq/QQfw6yZS8KyC2P0047yWSnuE3R" +
            "s4QL89s=";

        // With the errors that Mono reports for an unknown authority, whatever the name.
        private static bool Passes(string base64, string host)
        {
            using var certificate = new X509Certificate2(Convert.FromBase64String(base64));
            var check = Trust.Only($"-----BEGIN CERTIFICATE-----{base64}-----END CERTIFICATE-----", host)!;
            return check(new object(), certificate, null, SslPolicyErrors.RemoteCertificateChainErrors);
        }

        private static void ACertificateMustBeForAServer(Client client, FakeTransport server) =>
            Check(!Passes(ClientCertificate, "one.test"), "a client's does not pass");

        private static void ACertificateMustBeForTheHost(Client client, FakeTransport server)
        {
            foreach (string host in new[] { "one.test", "ONE.test", "b.many.test", "127.0.0.1", "::1" })
                Check(Passes(ServerCertificate, host), $"it is for {host}");
            foreach (string host in new[] { "a", "b.one.test", "many.test", "c.b.many.test", "127.0.0.2", "" })
                Check(!Passes(ServerCertificate, host), $"it is not for {host}");
        }
    }
}
