using System;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Tickroom
{
    /// <summary>
    /// The UDP socket that goes with one Line. Any error only loses a datagram, and play can go on without the lane.
    /// </summary>
    internal sealed class DatagramLine : IDisposable
    {
        private readonly Socket _socket;
        private readonly byte[] _outgoing = new byte[DatagramSeal.MostBytes];
        private volatile bool _isClosed;

        private DatagramLine(Socket socket) => _socket = socket;

        public static DatagramLine? TryOpen(IPAddress address, int port, Inbox inbox)
        {
            Socket? socket = null;
            try
            {
                socket = new Socket(address.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
                var line = new DatagramLine(socket);
                socket.Connect(address, port);
                new Thread(() => line.ReceiveAll(inbox)) { Name = "Tickroom datagrams", IsBackground = true }.Start();
                return line;
            }
            catch (SocketException)
            {
                socket?.Dispose();
                return null;
            }
        }

        // Through an array, since Mono copies a span into a new one.
        public void Send(ReadOnlySpan<byte> datagram)
        {
            datagram.CopyTo(_outgoing);
            _socket.Send(_outgoing, 0, datagram.Length, SocketFlags.None, out _);
        }

        public void Dispose()
        {
            _isClosed = true;
            _socket.Dispose();
        }

        // After any other error, the socket is of no more use.
        private static bool IsAboutOneDatagram(SocketError error) =>
            error is SocketError.ConnectionRefused or SocketError.ConnectionReset or SocketError.MessageSize;

        private void ReceiveAll(Inbox inbox)
        {
            byte[] buffer = new byte[DatagramSeal.MostBytes + 1];
            try
            {
                while (!_isClosed)
                {
                    int size = _socket.Receive(buffer, 0, buffer.Length, SocketFlags.None, out SocketError error);
                    if (error == SocketError.Success) inbox.Add(buffer.AsSpan(0, size), true);
                    else if (!IsAboutOneDatagram(error)) return;
                }
            }
            catch (ObjectDisposedException)
            {
                // The game's thread has closed it.
            }
        }
    }
}
