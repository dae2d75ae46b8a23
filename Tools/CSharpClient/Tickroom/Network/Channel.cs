using System;
using System.IO;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Threading;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>A stream of bytes to a server. Its calls wait. One thread reads, and another does all else.</summary>
    internal abstract class Channel : IDisposable
    {
        /// <summary>Where datagrams go. Null for a channel that has none.</summary>
        public IPAddress? Peer { get; protected set; }

        public abstract void Connect(Server server, ClientOptions options, CancellationToken cancellation);

        /// <summary>0 at the end.</summary>
        public abstract int Read(byte[] buffer);

        public abstract void Write(ArraySegment<byte> bytes);

        /// <summary>Says that no more will be written.</summary>
        public abstract void Finish();

        /// <summary>It also ends a Read that is waiting.</summary>
        public abstract void Dispose();
    }

    internal sealed class TcpChannel : Channel
    {
        private Socket? _socket;
        private Stream _stream = Stream.Null;

        public override void Connect(Server server, ClientOptions options, CancellationToken cancellation)
        {
            string host = server.Host.Trim('[', ']');
            IPAddress[] addresses = Dns.GetHostAddresses(host);
            for (int index = 0; Peer == null; ++index)
            {
                cancellation.ThrowIfCancellationRequested();
                try
                {
                    _socket?.Dispose();
                    _socket = new Socket(addresses[index].AddressFamily, SocketType.Stream, ProtocolType.Tcp);
                    _socket.NoDelay = true;
                    using (cancellation.Register(_socket.Dispose)) _socket.Connect(addresses[index], (int)server.Port);
                    _stream = new NetworkStream(_socket);
                    Peer = addresses[index];
                }
                catch (SocketException) when (index + 1 < addresses.Length)
                {
                    // A name such as localhost may have an address at which the server does not listen.
                }
            }
            if (!options.UseTls) return;
            var tls = new SslStream(_stream, false, Trust.Only(options.TlsAuthorities, host));
            _stream = tls;
            using (cancellation.Register(Dispose)) tls.AuthenticateAsClient(host);
        }

        public override int Read(byte[] buffer) => _stream.Read(buffer, 0, buffer.Length);

        public override void Write(ArraySegment<byte> bytes) => _stream.Write(bytes.Array!, bytes.Offset, bytes.Count);

        public override void Finish() => _socket?.Shutdown(SocketShutdown.Send);

        public override void Dispose()
        {
            _socket?.Dispose();
            _stream.Dispose();
        }
    }

    internal sealed class WebSocketChannel : Channel
    {
        private readonly ClientWebSocket _socket = new();

        public override void Connect(Server server, ClientOptions options, CancellationToken cancellation)
        {
            if (server.Url == "") throw new IOException($"the server at {server.Host} has no WebSocket");
            if (options.NeedsTls && !ClientOptions.IsSecure(server.Url))
                throw new IOException($"the WebSocket at {server.Url} has no TLS");
            var url = new Uri(server.Url);
            if (Trust.Only(options.TlsAuthorities, url.IdnHost) is { } check)
                _socket.Options.RemoteCertificateValidationCallback = check;
            _socket.ConnectAsync(url, cancellation).GetAwaiter().GetResult();
        }

        public override int Read(byte[] buffer)
        {
            for (; ; )
            {
                WebSocketReceiveResult result =
                    _socket.ReceiveAsync(new ArraySegment<byte>(buffer), default).GetAwaiter().GetResult();
                if (result.Count > 0 || result.MessageType == WebSocketMessageType.Close) return result.Count;
            }
        }

        public override void Write(ArraySegment<byte> bytes) =>
            _socket.SendAsync(bytes, WebSocketMessageType.Binary, true, default).GetAwaiter().GetResult();

        public override void Finish() =>
            _socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", default).GetAwaiter().GetResult();

        public override void Dispose() => _socket.Dispose();
    }
}
