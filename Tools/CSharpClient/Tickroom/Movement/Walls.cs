using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// A room's walls, and the server's step among them, as docs/protocol.md has it under "Prediction".
    /// </summary>
    internal sealed class Walls
    {
        private const int MostRounds = 4;

        private readonly BoundsTree<Obstacle> _tree;
        private readonly float _gap;
        private readonly List<Obstacle> _near = new();

        public Walls(IEnumerable<Wall> walls, float skin)
        {
            _gap = skin / 2;
            _tree = new BoundsTree<Obstacle>(
                walls.Select(wall => new Obstacle(
                    wall.IsBox, new Vector2(wall.X, wall.Y), new Vector2(wall.HalfX, wall.HalfY),
                    new Vector2(wall.HeadingX, wall.HeadingY), wall.Layer)),
                obstacle => obstacle.Bounds);
        }

        /// <summary>
        /// Where a circle gets to when it slides along the obstacles in those layers, and keeps the gap from them.
        /// </summary>
        public static Vector2 SlideAlong(
            Vector2 position, float radius, Vector2 wanted, float gap, List<Obstacle> obstacles, uint layers)
        {
            Vector2 left = wanted;
            Vector2 lastNormal = Vector2.Zero;
            for (int round = 0; round < MostRounds && left != Vector2.Zero; ++round)
            {
                float first = float.PositiveInfinity;
                Vector2 normal = Vector2.Zero;
                foreach (Obstacle obstacle in obstacles)
                {
                    if (!IsIn(layers, obstacle)) continue;
                    if (obstacle.Cast(position, radius, left, out Vector2 met) is { } share && share < first)
                    {
                        first = share;
                        normal = met;
                    }
                }
                if (float.IsInfinity(first)) return position + left;

                float approach = -Vector2.Dot(left, normal);
                float fraction = approach > 0 ? Math.Max(first - gap / approach, 0) : 0;
                position += left * fraction;
                left = (left + normal * approach) * (1 - fraction);
                // In a corner, sliding along this wall would lead back into the last one, or back the way it came.
                if (Vector2.Dot(left, wanted) <= 0 || Vector2.Dot(left, lastNormal) < -gap / 16) break;
                lastNormal = normal;
            }
            return position;
        }

        public Vector2 MoveAndSlide(Vector2 position, Character character, Vector2 wanted)
        {
            if (wanted == Vector2.Zero) return position;
            position = PushOut(position, character);
            _tree.FindNear(position, wanted.Length() + character.Radius + _gap, _near);
            return SlideAlong(position, character.Radius, wanted, _gap, _near, character.BlockedBy);
        }

        private static bool IsIn(uint layers, Obstacle obstacle) => ((layers >> obstacle.Layer) & 1) != 0;

        private Vector2 PushOut(Vector2 position, Character character)
        {
            for (int round = 0; round < MostRounds; ++round)
            {
                float deepest = -_gap / 2;
                Vector2 way = Vector2.Zero;
                _tree.FindNear(position, character.Radius + _gap, _near);
                foreach (Obstacle obstacle in _near)
                {
                    float depth = obstacle.DepthOf(position, character.Radius, out Vector2 normal);
                    if (IsIn(character.BlockedBy, obstacle) && depth > deepest)
                    {
                        deepest = depth;
                        way = normal;
                    }
                }
                if (way == Vector2.Zero) break;
                position += way * (deepest + _gap);
            }
            return position;
        }
    }
}
