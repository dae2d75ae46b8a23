using System;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickroom.Tests
{
    /// <summary>The first argument names what to do. test_csharp.py runs each.</summary>
    internal static class Program
    {
        public static byte[] FromHex(string hex)
        {
            byte[] bytes = new byte[hex.Length / 2];
            for (int index = 0; index < bytes.Length; ++index)
                bytes[index] = Convert.ToByte(hex.Substring(2 * index, 2), 16);
            return bytes;
        }

        public static string ToHex(byte[] bytes) =>
            bytes.Length == 0 ? "-" : BitConverter.ToString(bytes).Replace("-", "").ToLowerInvariant();

        public static void Check(bool holds, string what)
        {
            if (!holds) throw new InvalidOperationException("it does not hold that " + what);
        }

        private static void Main(string[] args)
        {
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
            Console.InputEncoding = Console.OutputEncoding = new UTF8Encoding(false);
            switch (args[0])
            {
                case "driver": Driver.Run(); break;
                case "codec": EachLine(Codecs.Recode); break;
                case "cipher": EachLine(Codecs.Seal); break;
                case "requests": RequestTests.Run(); break;
                default: LiveTests.Run(args[0], int.Parse(args[1], CultureInfo.InvariantCulture)); break;
            }
            // Mono's shutdown waits for the workers of its thread pool, and now and then fails to wake one, which
            // sleeps for up to a minute. Environment.Exit can hang too. On .NET the program does return, which shows
            // that the client leaves no thread that would keep a game alive.
            if (Type.GetType("Mono.Runtime") != null) ExitAtOnce(0);
        }

        [DllImport("libc", EntryPoint = "_exit")]
        [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
        private static extern void ExitAtOnce(int status);

        private static void EachLine(Func<string, string> answer)
        {
            while (Console.ReadLine() is { } line) Console.WriteLine(answer(line));
        }
    }
}
