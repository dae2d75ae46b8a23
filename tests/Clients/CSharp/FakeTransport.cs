using System;
using System.Collections.Generic;
using System.Linq;
using Tickroom.Wire;

namespace Tickroom.Tests
{
    internal sealed class FakeTransport : ITransport
    {
        private readonly Queue<(byte[] Frame, double Time)> _arrivals = new();
        private readonly List<(ushort Id, byte[] Body)> _sent = new();

        public double Now { get; set; }
        public string? EndedBecause { get; set; }
        public int Disposals { get; private set; }
        public bool HasDatagrams => false;

        public void Give(PacketId id, IMessage packet) => Give(id, packet.ToBytes());

        public void Give(PacketId id, byte[] body)
        {
            var frame = new WireWriter();
            FrameReader.Write(frame, (ushort)id, body);
            _arrivals.Enqueue((frame.Written.ToArray(), Now));
        }

        public int Count(PacketId id) => _sent.Count(packet => packet.Id == (ushort)id);

        public T Last<T>(PacketId id, T packet) where T : class, IMessage =>
            packet.Parse(_sent.Last(it => it.Id == (ushort)id).Body);

        public void Open(Server server, ClientOptions options) => Close();

        public void Close()
        {
            _arrivals.Clear();
            EndedBecause = null;
        }

        public void Send(ReadOnlySpan<byte> bytes) =>
            _sent.Add((BitConverter.ToUInt16(bytes[2..]), bytes[4..].ToArray()));

        public void OpenDatagrams(int port) => throw new NotSupportedException();

        public void SendDatagram(ReadOnlySpan<byte> datagram) => throw new NotSupportedException();

        public bool TryReceive(out Arrival arrival)
        {
            bool isThere = _arrivals.TryDequeue(out (byte[] Frame, double Time) next);
            arrival = new Arrival(next.Frame, false, next.Time);
            return isThere;
        }

        public void Dispose()
        {
            Close();
            ++Disposals;
        }
    }
}
