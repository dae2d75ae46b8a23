using System;
using System.Diagnostics;

namespace Tickroom
{
    /// <summary>
    /// What the socket threads have received, until the game's thread takes it. It allocates only to grow.
    /// </summary>
    internal sealed class Inbox
    {
        // For a game that stops polling while it loads a level. The server leaves the lane long before the second is
        // reached.
        private const int MostBytes = 64 << 20;
        private const int MostBytesForDatagrams = 1 << 20;

        private readonly object _lock = new();
        // Guarded by the lock. Each arrival is its time, its kind and its bytes.
        private WireWriter _filling = new();
        private string? _endedBecause;
        // The game's thread alone uses these two.
        private WireWriter _taking = new();
        private int _taken;

        public static double Now => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

        public string? EndedBecause
        {
            get
            {
                lock (_lock) return _filling.Written.IsEmpty && _taken == _taking.Written.Length ? _endedBecause : null;
            }
        }

        /// <summary>False once the connection has ended.</summary>
        public bool Add(ReadOnlySpan<byte> bytes, bool isDatagram)
        {
            lock (_lock)
            {
                if (_filling.Written.Length > MostBytes) End("64 MiB have waited for Poll");
                if (_endedBecause != null) return false;
                if (isDatagram && _filling.Written.Length > MostBytesForDatagrams) return true;
                _filling.WriteDouble(Now);
                _filling.WriteBool(isDatagram);
                _filling.WriteBytes(bytes);
                return true;
            }
        }

        /// <summary>The first reason stands.</summary>
        public void End(string why)
        {
            lock (_lock) _endedBecause ??= why;
        }

        public bool TryTake(out Arrival arrival)
        {
            arrival = default;
            if (_taken == _taking.Written.Length)
            {
                _taking.Clear();
                _taken = 0;
                lock (_lock) (_taking, _filling) = (_filling, _taking);
                if (_taking.Written.IsEmpty) return false;
            }
            var reader = new WireReader(_taking.Written[_taken..]);
            double time = reader.ReadDouble();
            bool isDatagram = reader.ReadBool();
            arrival = new Arrival(reader.ReadSpan(), isDatagram, time);
            _taken = _taking.Written.Length - reader.RestLength;
            return true;
        }
    }
}
