using System;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// The connection to the server, or to a cluster, through all its drops and redirects.
    /// <code>
    ///          Begin            the attempt is due               a welcome
    ///   Idle --------> Pausing -------------------> Greeting ---------------> Welcomed
    ///     ^               ^------ a redirect, or a loss that may pass ------------'
    ///     '---------------------- any other loss, or End -------------------------'
    /// </code>
    /// </summary>
    internal sealed class Link
    {
        private const double PingPeriod = 1;

        private readonly WireWriter _body = new();
        private readonly WireWriter _frame = new();
        private readonly C_PING _ping = new();
        private readonly S_PONG _pong = new();
        private State _state;
        private Attempt? _attempt;
        private double _nextPingAt;
        private double _serverClockLead;

        public Link(ITransport transport) => Transport = transport;

        private enum State { Idle, Pausing, Greeting, Welcomed }

        public ITransport Transport { get; }
        public FrameReader Incoming { get; } = new();
        public ClientOptions Options { get; private set; } = new();

        /// <summary>Null while it is idle.</summary>
        public Reconnector? Reconnector { get; private set; }

        public double Now => Transport.Now;
        public bool IsIdle => _state == State.Idle;
        public bool IsOpen => _state is State.Greeting or State.Welcomed;
        public bool IsWelcomed => _state == State.Welcomed;
        public int Port => (int)(_attempt?.Server.Port ?? 0);
        public bool AsksForUdp => Options.UseUdp && Options.Url == "" && Transport.HasDatagrams;

        /// <summary>When the last bytes came on the session.</summary>
        public double HeardAt { get; set; }

        /// <summary>In seconds, smoothed. 0 until the first pong.</summary>
        public double RoundTrip { get; private set; }

        public DateTime ServerTime => DateTime.UnixEpoch.AddSeconds(Math.Max(Now + _serverClockLead, 0));

        public void Begin(ClientOptions options)
        {
            var server = new Server { Host = options.Host, Port = (uint)options.Port, Url = options.Url };
            Options = options;
            Reconnector = new Reconnector(server, options.Login, options.ResumeTimeout.TotalSeconds);
            GoOn(new Attempt(server, options.Login, Now));
        }

        /// <summary>Closes the connection. Without a next attempt it becomes idle.</summary>
        public void GoOn(Attempt? next)
        {
            Transport.Close();
            Incoming.Clear();
            _attempt = next;
            _state = next == null ? State.Idle : State.Pausing;
            RoundTrip = 0;
            if (next == null) Reconnector = null;
        }

        /// <summary>False if the hello is too large to send.</summary>
        public bool DialIfDue() => _state != State.Pausing || Now < _attempt!.At || Dial(_attempt);

        public void PingIfDue()
        {
            if (!IsWelcomed || Now < _nextPingAt) return;
            _nextPingAt = Now + PingPeriod;
            _ping.ClientTimeUs = (ulong)(Now * 1e6);
            Send(PacketId.C_PING, _ping);
        }

        /// <summary>
        /// Returns whether the game should hear of it. A second one on a connection only gives a guest their account.
        /// </summary>
        public bool NoteWelcome(S_WELCOME welcome)
        {
            bool isNews = !IsWelcomed && !_attempt!.IsWelcomeQuiet;
            _state = State.Welcomed;
            Reconnector?.OnWelcome(welcome);
            return isNews;
        }

        // A quick pong says most about the clocks, since it cannot have been lopsided by much.
        public void NotePong(ReadOnlySpan<byte> body)
        {
            double trip = HeardAt - _pong.Parse(body).ClientTimeUs / 1e6;
            if (trip <= 0) return;
            if (RoundTrip == 0 || trip <= RoundTrip)
                _serverClockLead = Math.Min(_pong.ServerTimeUs / 1e6, 1e11) + trip / 2 - HeardAt;
            RoundTrip = RoundTrip == 0 ? trip : RoundTrip + (trip - RoundTrip) / 4;
        }

        public bool HasFallenSilent()
        {
            // A game that has not polled has sent no ping to be answered.
            if (IsWelcomed && Now > _nextPingAt + PingPeriod) HeardAt = Math.Max(HeardAt, Now - PingPeriod);
            // While snapshots come as datagrams, only pongs show that the session is still there.
            return Now - HeardAt > Math.Max(Options.SilenceTimeout.TotalSeconds, AsksForUdp ? 3 * PingPeriod : 0);
        }

        public void Send(PacketId id, IMessage packet)
        {
            _body.Clear();
            packet.WriteTo(_body);
            Send(id, _body.Written);
        }

        public void Send(PacketId id, ReadOnlySpan<byte> body)
        {
            _frame.Clear();
            FrameReader.Write(_frame, (ushort)id, body);
            SendFrame(_frame.Written);
        }

        public void SendFrame(ReadOnlySpan<byte> frame) => Transport.Send(frame);

        private bool Dial(Attempt attempt)
        {
            byte[] hello = new C_HELLO
            {
                ProtocolVersion = 1,
                GameVersion = Options.GameVersion,
                Name = attempt.Login.Name,
                Method = attempt.Login.Method,
                Secret = attempt.Login.Secret,
                Character = attempt.Login.Character,
                PackedSnapshots = true,
                Udp = AsksForUdp,
            }.ToBytes();
            if (hello.Length > FrameReader.MostBodyBytes) return false;
            _state = State.Greeting;
            HeardAt = _nextPingAt = Now;
            Transport.Open(attempt.Server, Options);
            Send(PacketId.C_HELLO, hello);
            return true;
        }
    }
}
