using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Tickroom
{
    /// <summary>Finds the shapes near a point. It is built in one go and never changed.</summary>
    internal sealed class BoundsTree<T>
    {
        // Each stretch of the entries is a subtree. The entry in its middle has the bounds of the whole stretch.
        private readonly Entry[] _entries;

        public BoundsTree(IEnumerable<T> shapes, Func<T, (Vector2 Min, Vector2 Max)> boundsOf)
        {
            _entries = shapes.Select(shape => new Entry { Shape = shape, Own = boundsOf(shape) }).ToArray();
            Build(0, _entries.Length, new float[_entries.Length]);
        }

        /// <summary>Replaces the list with those whose bounds come within the reach.</summary>
        public void FindNear(Vector2 point, float reach, List<T> found)
        {
            found.Clear();
            Find(0, _entries.Length, (point - new Vector2(reach), point + new Vector2(reach)), found);
        }

        private static bool Overlap((Vector2 Min, Vector2 Max) a, (Vector2 Min, Vector2 Max) b) =>
            a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y;

        private void Build(int first, int count, float[] keys)
        {
            if (count == 0) return;
            (Vector2 min, Vector2 max) = _entries[first].Own;
            for (int index = first; index < first + count; ++index)
            {
                min = Vector2.Min(min, _entries[index].Own.Min);
                max = Vector2.Max(max, _entries[index].Own.Max);
            }
            Vector2 axis = max.X - min.X >= max.Y - min.Y ? Vector2.UnitX : Vector2.UnitY;
            for (int index = first; index < first + count; ++index)
                keys[index] = Vector2.Dot(_entries[index].Own.Min + _entries[index].Own.Max, axis);
            Array.Sort(keys, _entries, first, count);

            _entries[first + count / 2].Subtree = (min, max);
            Build(first, count / 2, keys);
            Build(first + count / 2 + 1, count - count / 2 - 1, keys);
        }

        private void Find(int first, int count, (Vector2 Min, Vector2 Max) area, List<T> found)
        {
            int middle = first + count / 2;
            if (count == 0 || !Overlap(_entries[middle].Subtree, area)) return;
            if (Overlap(_entries[middle].Own, area)) found.Add(_entries[middle].Shape);
            Find(first, count / 2, area, found);
            Find(middle + 1, count - count / 2 - 1, area, found);
        }

        private struct Entry
        {
            public T Shape;
            public (Vector2 Min, Vector2 Max) Own;
            public (Vector2 Min, Vector2 Max) Subtree;
        }
    }
}
