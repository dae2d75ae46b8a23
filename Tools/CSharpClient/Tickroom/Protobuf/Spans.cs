using System;
using System.Runtime.InteropServices;

namespace Tickroom
{
    internal static class Spans
    {
        /// <summary>
        /// Use it in place of ReadOnlySpan's indexer, whose signature is not the standard one in Debian's Mono.
        /// </summary>
        public static byte At(this ReadOnlySpan<byte> bytes, int index) =>
            MemoryMarshal.GetReference(bytes.Slice(index, 1));
    }
}
