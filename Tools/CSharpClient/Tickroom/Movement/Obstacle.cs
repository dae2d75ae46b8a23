using System;
using System.Numerics;

namespace Tickroom
{
    /// <summary>A box or a circle that a character's circle may meet.</summary>
    internal readonly struct Obstacle
    {
        private readonly bool _isBox;
        private readonly Vector2 _centre;
        // A circle's radius is the X.
        private readonly Vector2 _half;
        private readonly Vector2 _heading;

        public Obstacle(bool isBox, Vector2 centre, Vector2 half, Vector2 heading, uint layer = 0)
        {
            _isBox = isBox;
            _centre = centre;
            _half = half;
            _heading = heading;
            Layer = (int)layer;
        }

        public int Layer { get; }

        public (Vector2 Min, Vector2 Max) Bounds
        {
            get
            {
                Vector2 reach = _isBox
                    ? Vector2.Abs(ToWorld(Vector2.UnitX * _half)) + Vector2.Abs(ToWorld(Vector2.UnitY * _half))
                    : new Vector2(_half.X);
                return (_centre - reach, _centre + reach);
            }
        }

        /// <summary>How deep the circle is in it, which is negative for a gap. The normal leads out.</summary>
        public float DepthOf(Vector2 centre, float radius, out Vector2 normal)
        {
            Vector2 away = centre - _centre;
            if (!_isBox)
            {
                normal = away.Length() > 0 ? Vector2.Normalize(away) : -Vector2.UnitX;
                return radius + _half.X - away.Length();
            }
            Vector2 local = ToLocal(away);
            Vector2 beyond = Vector2.Abs(local) - _half;
            bool isAtCorner = beyond.X > 0 && beyond.Y > 0;
            Vector2 nearestSide = beyond.X >= beyond.Y ? Vector2.UnitX : Vector2.UnitY;
            Vector2 outward = isAtCorner ? Vector2.Normalize(beyond) : nearestSide;
            normal = ToWorld(outward * SignsOf(local));
            return radius - (isAtCorner ? beyond.Length() : Math.Max(beyond.X, beyond.Y));
        }

        /// <summary>The share of the way after which the circle meets it, or null.</summary>
        public float? Cast(Vector2 centre, float radius, Vector2 way, out Vector2 normal)
        {
            if (DepthOf(centre, radius, out normal) > 0) return Vector2.Dot(way, normal) < 0 ? 0 : null;
            if (!_isBox) return CastAtCircle(centre - _centre, way, radius + _half.X, out normal);
            float? fraction = CastAtBox(ToLocal(centre - _centre), ToLocal(way), radius, out normal);
            normal = ToWorld(normal);
            return fraction;
        }

        // A point against a circle around the origin.
        private static float? CastAtCircle(Vector2 start, Vector2 way, float radius, out Vector2 normal)
        {
            normal = default;
            float nearest = -Vector2.Dot(start, way) / way.LengthSquared();
            float halfChordSquared = radius * radius - (start + way * nearest).LengthSquared();
            if (!(nearest > 0 && halfChordSquared > 0)) return null;
            float fraction = Math.Max(nearest - MathF.Sqrt(halfChordSquared / way.LengthSquared()), 0);
            normal = Vector2.Normalize(start + way * fraction);
            return fraction > 1 ? null : fraction;
        }

        // A point against this box around the origin, grown by the radius, and so with round corners.
        private float? CastAtBox(Vector2 start, Vector2 way, float radius, out Vector2 normal)
        {
            (float enterX, float exitX) = Crossing(start.X, way.X, _half.X + radius);
            (float enterY, float exitY) = Crossing(start.Y, way.Y, _half.Y + radius);
            float enter = Math.Max(enterX, enterY);
            float exit = Math.Min(exitX, exitY);
            normal = -SignsOf(way) * (enterY > enterX ? Vector2.UnitY : Vector2.UnitX);
            if (enter > exit || enter > 1 || exit <= 0) return null;
            float fraction = Math.Max(enter, 0);
            Vector2 at = start + way * fraction;
            if (radius == 0 || Math.Abs(at.X) <= _half.X || Math.Abs(at.Y) <= _half.Y) return fraction;
            return CastAtCircle(start - _half * SignsOf(at), way, radius, out normal);
        }

        // When a point is within the reach of zero, along one axis.
        private static (float Enter, float Exit) Crossing(float start, float way, float reach)
        {
            if (way != 0)
                return (((way < 0 ? reach : -reach) - start) / way, ((way < 0 ? -reach : reach) - start) / way);
            return (float.NegativeInfinity, Math.Abs(start) < reach ? float.PositiveInfinity : float.NegativeInfinity);
        }

        private static Vector2 SignsOf(Vector2 v) => new(v.X < 0 ? -1 : 1, v.Y < 0 ? -1 : 1);

        private Vector2 ToWorld(Vector2 v) =>
            new(v.X * _heading.X - v.Y * _heading.Y, v.X * _heading.Y + v.Y * _heading.X);

        private Vector2 ToLocal(Vector2 v) =>
            new(v.X * _heading.X + v.Y * _heading.Y, v.Y * _heading.X - v.X * _heading.Y);
    }
}
