using System;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>The built-in transport: TCP, TLS or WebSocket, and UDP.</summary>
    internal sealed class SocketTransport : ITransport
    {
        private Line? _line;
        private Line? _closing;
        private DatagramLine? _datagrams;

        public double Now => Inbox.Now;

        public string? EndedBecause => _line?.Inbox.EndedBecause;

        public bool HasDatagrams => true;

        public void Open(Server server, ClientOptions options)
        {
            Close();
            _line = new Line(server, options);
        }

        public void Close()
        {
            _datagrams?.Dispose();
            _line?.HangUp();
            _closing = _line ?? _closing;
            _line = null;
            _datagrams = null;
        }

        public void Send(ReadOnlySpan<byte> bytes) => _line?.Send(bytes);

        public void OpenDatagrams(int port)
        {
            _datagrams?.Dispose();
            _datagrams = _line?.Peer is { } peer ? DatagramLine.TryOpen(peer, port, _line.Inbox) : null;
        }

        public void SendDatagram(ReadOnlySpan<byte> datagram) => _datagrams?.Send(datagram);

        public bool TryReceive(out Arrival arrival)
        {
            arrival = default;
            return _line != null && _line.Inbox.TryTake(out arrival);
        }

        // The process may end next, so the last words get a moment to leave.
        public void Dispose()
        {
            Close();
            _closing?.WaitUntilClosed(TimeSpan.FromMilliseconds(100));
        }
    }
}
