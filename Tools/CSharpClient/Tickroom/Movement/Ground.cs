using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>Where the centre of a character can be on a 3D level. In each Vector3 here, Z is the height.</summary>
    internal sealed class Ground
    {
        // Shares of the clearance.
        private const float LedgeMargin = 1F / 256;
        private const float LongestPiece = 1F / 4;
        private const int MostPieces = 64;
        // A point this far outside a triangle, as a share of its size, is still on it.
        private const float SeamShare = 1e-5F;

        private readonly float _clearance;
        private readonly BoundsTree<Vector3[]> _floors;
        private readonly BoundsTree<Vector3[]> _ledges;
        private readonly List<Vector3[]> _near = new();
        private readonly List<Obstacle> _obstacles = new();

        /// <summary>From the lists of all its S_GROUND packets together.</summary>
        public Ground(S_GROUND whole)
        {
            if (whole.Clearance is not > 0) throw new InvalidDataException("ground without a clearance");
            _clearance = whole.Clearance;
            _floors = TreeOf(whole.Floors, 3);
            _ledges = TreeOf(whole.Ledges, 2);
        }

        public static Vector2 Flat(Vector3 spot) => new(spot.X, spot.Y);

        /// <summary>Of the floor that a character there stands on, or would land on.</summary>
        public float? HeightUnder(Vector3 spot)
        {
            float? highest = null;
            _floors.FindNear(Flat(spot), LedgeMargin * _clearance, _near);
            foreach (Vector3[] floor in _near)
            {
                if (HeightOfFloorAt(floor, Flat(spot)) is { } height && height <= spot.Z + _clearance / 2)
                    highest = Math.Max(highest ?? height, height);
            }
            return highest;
        }

        /// <summary>From a spot on a floor, as far as a character gets when it slides along the ledges.</summary>
        public Vector3 Slide(Vector3 from, Vector2 displacement)
        {
            float pieces = Math.Min(MathF.Ceiling(displacement.Length() / (LongestPiece * _clearance)), MostPieces);
            float margin = LedgeMargin * _clearance;
            for (int piece = 0; piece < pieces; ++piece)
            {
                Vector2 way = displacement / pieces;
                FindLedges(from, way.Length() + 2 * margin);
                Vector2 reached = Walls.SlideAlong(Flat(from), margin, way, margin / 4, _obstacles, uint.MaxValue);
                if (HeightUnder(new Vector3(reached, from.Z)) is not { } height || height < from.Z - _clearance / 2)
                    break;
                from = new Vector3(reached, height);
            }
            return from;
        }

        private static BoundsTree<Vector3[]> TreeOf(List<float> numbers, int corners)
        {
            if (numbers.Count % (3 * corners) != 0)
                throw new InvalidDataException("ground that ends in the middle of a shape");
            Vector3 SpotAt(int index) => new(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]);
            IEnumerable<Vector3[]> shapes = Enumerable.Range(0, numbers.Count / (3 * corners))
                .Select(shape => Enumerable.Range(shape * corners, corners).Select(SpotAt).ToArray());
            return new BoundsTree<Vector3[]>(
                shapes, shape => (Flat(shape.Aggregate(Vector3.Min)), Flat(shape.Aggregate(Vector3.Max))));
        }

        private static float Cross(Vector2 a, Vector2 b) => a.X * b.Y - a.Y * b.X;

        private static float? HeightOfFloorAt(Vector3[] floor, Vector2 point)
        {
            Vector3 toFirst = floor[1] - floor[0];
            Vector3 toSecond = floor[2] - floor[0];
            Vector2 toPoint = point - Flat(floor[0]);
            float whole = Cross(Flat(toFirst), Flat(toSecond));
            float first = Cross(toPoint, Flat(toSecond)) / whole;
            float second = Cross(Flat(toFirst), toPoint) / whole;
            bool isOnIt = first >= -SeamShare && second >= -SeamShare && first + second <= 1 + SeamShare;
            return isOnIt ? floor[0].Z + first * toFirst.Z + second * toSecond.Z : null;
        }

        // Those on the character's own storey, each as a box without width.
        private void FindLedges(Vector3 spot, float reach)
        {
            _obstacles.Clear();
            _ledges.FindNear(Flat(spot), reach, _near);
            foreach (Vector3[] ledge in _near)
            {
                Vector2 along = Flat(ledge[1] - ledge[0]);
                float share = Math.Clamp(Vector2.Dot(Flat(spot - ledge[0]), along) / along.LengthSquared(), 0, 1);
                if (Math.Abs(Vector3.Lerp(ledge[0], ledge[1], share).Z - spot.Z) <= _clearance / 2)
                {
                    var half = new Vector2(along.Length() / 2, 0);
                    _obstacles.Add(new Obstacle(true, Flat(ledge[0]) + along / 2, half, Vector2.Normalize(along)));
                }
            }
        }
    }
}
