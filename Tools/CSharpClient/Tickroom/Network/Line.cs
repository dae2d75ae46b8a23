using System;
using System.Diagnostics.CodeAnalysis;
using System.Net;
using System.Threading;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// One connection. A thread of its own connects and writes, and a second one reads, so that the game never waits.
    /// </summary>
    [SuppressMessage("Design", "CA1001", Justification = "The writer's thread disposes of the channel.")]
    internal sealed class Line
    {
        private const int MostUnsentBytes = 16 << 20;
        private static readonly TimeSpan ClosingPatience = TimeSpan.FromSeconds(1);

        private readonly Channel _channel;
        private readonly Thread _writer;
        private readonly CancellationTokenSource _unwanted = new();

        private readonly object _lock = new();
        // Guarded by the lock.
        private WireWriter _unsent = new();
        private bool _isHungUp;

        public Line(Server server, ClientOptions options)
        {
            _channel = options.Url == "" ? new TcpChannel() : new WebSocketChannel();
            _writer = Start("Tickroom writer", () =>
            {
                using (_channel) Converse(server, options);
            });
        }

        public Inbox Inbox { get; } = new();

        /// <summary>Read it only once something has arrived.</summary>
        public IPAddress? Peer => _channel.Peer;

        public void Send(ReadOnlySpan<byte> bytes)
        {
            lock (_lock)
            {
                if (_unsent.Written.Length > MostUnsentBytes) Inbox.End("the server takes nothing");
                else _unsent.Append(bytes);
                Monitor.Pulse(_lock);
            }
        }

        public void HangUp()
        {
            lock (_lock)
            {
                _isHungUp = true;
                Monitor.Pulse(_lock);
            }
            // A connection that is still being made, or a server that has stopped reading, would keep the thread for
            // minutes.
            _unwanted.CancelAfter(ClosingPatience);
        }

        public void WaitUntilClosed(TimeSpan patience) => _writer.Join(patience);

        // Whatever goes wrong on either thread is the reason why the connection has ended.
        private Thread Start(string name, Action work)
        {
            var thread = new Thread(() =>
            {
                try
                {
                    work();
                }
                catch (Exception error)
                {
                    Inbox.End(error.GetBaseException().Message);
                }
            })
            { Name = name, IsBackground = true };
            thread.Start();
            return thread;
        }

        private void Converse(Server server, ClientOptions options)
        {
            _channel.Connect(server, options, _unwanted.Token);
            using CancellationTokenRegistration abort = _unwanted.Token.Register(_channel.Dispose);
            Thread reader = Start("Tickroom reader", ReadAll);
            try
            {
                WriteAll();
                _channel.Finish();
            }
            finally
            {
                // The reader may still get a goodbye that says more than the failure of a write. And a socket that
                // closed with unread bytes would reset the connection, and could lose what it has just sent.
                reader.Join(ClosingPatience);
            }
        }

        private void WriteAll()
        {
            for (var sending = new WireWriter(); ; sending.Clear())
            {
                lock (_lock)
                {
                    while (_unsent.Written.IsEmpty && !_isHungUp) Monitor.Wait(_lock);
                    if (_unsent.Written.IsEmpty) return;
                    (sending, _unsent) = (_unsent, sending);
                }
                _channel.Write(sending.Segment);
            }
        }

        private void ReadAll()
        {
            byte[] buffer = new byte[16384];
            int size = _channel.Read(buffer);
            while (size > 0 && Inbox.Add(buffer.AsSpan(0, size), false)) size = _channel.Read(buffer);
            Inbox.End("the server has closed the connection");
        }
    }
}
