using System;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// The client's end of a UDP lane. The server decides where snapshots go, and inputs follow them. Meanwhile the
    /// lane probes, so that the server can open it.
    /// </summary>
    internal sealed class ClientLane
    {
        private const double QuickProbePeriod = 0.1;
        private const double ProbePeriod = 0.5;
        // Outside a room, a probe only keeps the NAT's entry alive.
        private const double KeepAlivePeriod = 10;

        // Without a snapshot for so long, inputs go on the session.
        private const int TicksOfSilence = 4;
        private const double LeastSilence = 0.2;

        private const int MostRepeatedInputs = 16;
        // The rest of a message is for the acknowledgement and the echo.
        private const int MostBytesOfInputs = DatagramSeal.MostMessageBytes - 40;
        private const uint InputsTag = (1 << 3) | 2;

        // A shorter datagram would get no challenge.
        private static readonly byte[] Padding = new byte[12];

        private readonly ITransport _transport;
        private readonly InputHistory _inputs;
        private readonly DatagramSeal _seal;
        private readonly WireWriter _message = new();
        private readonly ClientDatagram _rest = new();
        private DatagramWindow _applied;
        private bool _owesAcknowledgement;
        // 0 outside a room.
        private double _tickSeconds;
        private double _carriesInputsUntil = double.NegativeInfinity;
        private double _sentAt;
        private int _quickProbesLeft = 10;

        public ClientLane(ITransport transport, InputHistory inputs, Lane offer, int connectionsPort)
        {
            _transport = transport;
            _inputs = inputs;
            _seal = new DatagramSeal(offer);
            transport.OpenDatagrams(offer.Port == 0 ? connectionsPort : (ushort)offer.Port);
            Send();
        }

        public bool CarriesInputs => _transport.Now < _carriesInputsUntil;

        /// <summary>
        /// True if it is authentic, new and has a part of a snapshot. It answers a challenge by itself.
        /// </summary>
        public bool Receive(ReadOnlySpan<byte> datagram, SnapshotPart part)
        {
            part.Number = _seal.Open(datagram, out ReadOnlySpan<byte> message);
            if (part.Number == 0) return false;
            if (part.Parse(message).Head.Challenge == 0) return true;
            Send(part.Head.Challenge);
            return false;
        }

        public void Acknowledge(ulong number)
        {
            _applied.Add(number);
            _owesAcknowledgement = true;
        }

        public void NoteSnapshot(bool cameAsDatagrams, double tickSeconds)
        {
            _tickSeconds = tickSeconds;
            _carriesInputsUntil = cameAsDatagrams
                ? _transport.Now + Math.Max(TicksOfSilence * tickSeconds, LeastSilence)
                : double.NegativeInfinity;
            if (cameAsDatagrams) _quickProbesLeft = 0;
        }

        public void NoteRoomChanged() => NoteSnapshot(false, 0);

        /// <summary>Sends the probes, and the acknowledgements that no input has taken along.</summary>
        public void Tend()
        {
            double quiet = _transport.Now - _sentAt;
            if (_owesAcknowledgement)
            {
                // Half a tick more than lies between two inputs, so that this adds nothing while they flow.
                if (quiet >= 1.5 * _tickSeconds) Send();
            }
            else if (_quickProbesLeft > 0 && quiet >= QuickProbePeriod)
            {
                --_quickProbesLeft;
                Send();
            }
            else if (quiet >= (_tickSeconds == 0 ? KeepAlivePeriod : ProbePeriod))
            {
                Send();
            }
        }

        /// <summary>The acknowledgements, with the newest inputs that fit.</summary>
        public void Send(ulong echo = 0)
        {
            int first = _inputs.Count;
            int oldest = CarriesInputs ? Math.Max(first - MostRepeatedInputs, 0) : first;
            for (int bytes = 0; first > oldest; --first)
            {
                bytes += 3 + _inputs[first - 1].Packet.Written.Length;
                if (bytes > MostBytesOfInputs) break;
            }
            _message.Clear();
            for (; first < _inputs.Count; ++first) _message.Tag(InputsTag).WriteBytes(_inputs[first].Packet.Written);

            _rest.NewestApplied = _applied.Newest;
            _rest.Missed = _applied.Newest == 0 ? 0 : ~_applied.Earlier;
            _rest.Echo = echo;
            _rest.Padding = _message.Written.Length < Padding.Length ? Padding : Array.Empty<byte>();
            ((IMessage)_rest).WriteTo(_message);
            _transport.SendDatagram(_seal.Seal(_message.Written));
            _sentAt = _transport.Now;
            _owesAcknowledgement = false;
        }
    }
}
