using System;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// How a Client reaches its server. The built-in one has sockets on threads of its own; write another for a
    /// platform without those. Only the game's thread calls it, and no call may wait.
    /// </summary>
    public interface ITransport : IDisposable
    {
        /// <summary>In seconds, on a clock that never goes back.</summary>
        double Now { get; }

        /// <summary>
        /// Why the connection has failed or ended. Null until then, and while TryReceive has more to give.
        /// </summary>
        string? EndedBecause { get; }

        /// <summary>If it is false, the client never calls the two functions for datagrams.</summary>
        bool HasDatagrams { get; }

        /// <summary>
        /// Begins a connection, in place of any other: by WebSocket if the options have a Url. Send may follow at once.
        /// </summary>
        void Open(Server server, ClientOptions options);

        /// <summary>What has been sent should still leave.</summary>
        void Close();

        void Send(ReadOnlySpan<byte> bytes);

        /// <summary>
        /// To that port of the connection's server, until the connection ends. If it fails, play stays on the
        /// connection.
        /// </summary>
        void OpenDatagrams(int port);

        void SendDatagram(ReadOnlySpan<byte> datagram);

        /// <summary>The oldest that has not been taken. Its bytes last until the next call.</summary>
        bool TryReceive(out Arrival arrival);
    }

    /// <summary>A datagram, or any piece of the connection's stream.</summary>
    public readonly ref struct Arrival
    {
        public Arrival(ReadOnlySpan<byte> bytes, bool isDatagram, double time)
        {
            Bytes = bytes;
            IsDatagram = isDatagram;
            Time = time;
        }

        public ReadOnlySpan<byte> Bytes { get; }
        public bool IsDatagram { get; }

        /// <summary>When it came, on the transport's clock.</summary>
        public double Time { get; }
    }
}
