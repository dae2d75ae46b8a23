using System;
using System.Numerics;

namespace Tickroom
{
    /// <summary>Where to draw a thing in this frame.</summary>
    public readonly struct Placement
    {
        public Placement(float x, float y, float height, float rotationDegrees)
        {
            X = x;
            Y = y;
            Height = height;
            RotationDegrees = rotationDegrees;
        }

        public float X { get; }
        public float Y { get; }
        public float Height { get; }

        /// <summary>From x toward y.</summary>
        public float RotationDegrees { get; }

        internal Vector2 Position => new(X, Y);
    }

    /// <summary>A thing's last placements.</summary>
    internal sealed class Track
    {
        private readonly (uint Tick, Placement Placement)[] _ring = new (uint, Placement)[16];
        private long _added;

        public int Count => (int)Math.Min(_added, _ring.Length);

        /// <summary>0 is the newest.</summary>
        public (uint Tick, Placement Placement) Back(int age) => _ring[(_added - 1 - age) % _ring.Length];

        public void Add(uint tick, Placement placement) => _ring[_added++ % _ring.Length] = (tick, placement);
    }

    /// <summary>
    /// Shows the things of one room a little in the past, between two snapshots. It stays further behind when snapshots
    /// come late or not at all.
    /// </summary>
    internal sealed class Interpolator
    {
        // Beyond this the clock jumps; within it, it drifts by a share for each snapshot.
        private const double MostClockErrorSeconds = 0.5;
        private const double ClockDrift = 0.05;
        // The delay that jitter asks for: what it may grow to, how fast the need is forgotten, and how fast it may
        // change.
        private const double LongestDelaySeconds = 0.3;
        private const double LongestDelayTicks = 12;
        private const double ForgottenTicksPerSecond = 0.1;
        private const double MostDelayChange = 0.1;

        private readonly ClientOptions _options;
        private readonly double _tickSeconds;
        private uint _newestTick;
        // Of the snapshots over our clock.
        private double _leadTicks;
        // The longest delay that was needed of late.
        private double _neededTicks;

        public Interpolator(ClientOptions options, double tickSeconds)
        {
            _options = options;
            _tickSeconds = tickSeconds;
            DelayTicks = options.InterpolationTicks;
        }

        public bool IsEmpty => _newestTick == 0;

        /// <summary>It never goes back, and never beyond the newest snapshot.</summary>
        public double ShownTick { get; private set; }

        public double DelayTicks { get; private set; }

        public void Add(World world, double arrivedAt)
        {
            double error = world.Tick - arrivedAt / _tickSeconds - _leadTicks;
            // This snapshot was needed from the moment at which the last one was shown.
            if (!IsEmpty && _options.AdaptsToJitter) AdaptDelay(world.Tick - _newestTick - error);
            bool jumps = IsEmpty || Math.Abs(error) * _tickSeconds > MostClockErrorSeconds;
            _leadTicks += jumps ? error : error * ClockDrift;
            _newestTick = world.Tick;
            for (int index = 0; index < world.Things.Count; ++index)
            {
                Thing thing = world.Things[index];
                Placement latest = Latest(thing);
                if (!world.IsPartial || !SeemsLeftOut(thing.Track, latest)) thing.Track.Add(_newestTick, latest);
            }
        }

        public void Advance(double now) =>
            ShownTick = Math.Min(Math.Max(now / _tickSeconds + _leadTicks - DelayTicks, ShownTick), _newestTick);

        public Placement PlacementOf(Thing thing)
        {
            Track track = thing.Track;
            if (track.Count == 0) return Latest(thing);
            int age = 0;
            while (age + 1 < track.Count && track.Back(age).Tick > ShownTick) ++age;
            (uint fromTick, Placement from) = track.Back(age);
            if (age == 0 || fromTick > ShownTick) return from;

            (uint toTick, Placement to) = track.Back(age - 1);
            if (Vector2.Distance(from.Position, to.Position) > _options.SnapDistance * (toTick - fromTick)) return from;
            float share = (float)(ShownTick - fromTick) / (toTick - fromTick);
            Vector2 position = Vector2.Lerp(from.Position, to.Position, share);
            float turn = MathF.IEEERemainder(to.RotationDegrees - from.RotationDegrees, 360);
            float height = from.Height + (to.Height - from.Height) * share;
            return new Placement(position.X, position.Y, height, from.RotationDegrees + turn * share);
        }

        private static Placement Latest(Thing thing)
        {
            Record fields = thing.Get(thing.Components[0].Name);
            return new Placement((float)fields.Number("x"), (float)fields.Number("y"), (float)fields.Number("height"),
                (float)fields.Number("rotation"));
        }

        // In a partial snapshot, a thing that seems to have stopped has more likely been left out.
        private bool SeemsLeftOut(Track track, Placement latest) =>
            track.Count > 1 && track.Back(1).Placement.Position != latest.Position &&
            track.Back(0).Placement.Position == latest.Position && _newestTick - track.Back(0).Tick <= DelayTicks;

        // A stall that no delay would have hidden says nothing of the usual jitter.
        private void AdaptDelay(double neededTicks)
        {
            _neededTicks = Math.Max(_neededTicks - ForgottenTicksPerSecond * _tickSeconds, 0);
            if (neededTicks <= Math.Min(LongestDelaySeconds / _tickSeconds, LongestDelayTicks))
                _neededTicks = Math.Max(_neededTicks, neededTicks);
            double change = Math.Clamp(_neededTicks - DelayTicks, -MostDelayChange, MostDelayChange);
            DelayTicks = Math.Max(DelayTicks + change, _options.InterpolationTicks);
        }
    }
}
