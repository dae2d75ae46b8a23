using System;
using System.Collections.Generic;

namespace Tickroom
{
    /// <summary>A replicated object. It is the same object for as long as it stays in view.</summary>
    public sealed class Thing
    {
        internal Thing(uint id) => Id = id;

        /// <summary>It may be given to another thing once this one has left.</summary>
        public uint Id { get; }

        public string Kind => Texts[0];

        /// <summary>Yours, such as for the engine's object that shows it.</summary>
        public object? UserData { get; set; }

        internal Layout[] Components { get; set; } = Array.Empty<Layout>();
        internal int[] Numbers { get; set; } = Array.Empty<int>();
        internal string[] Texts { get; set; } = Array.Empty<string>();
        internal List<HeldRows> Collections { get; } = new();
        internal ThingHistory History { get; } = new();
        internal Track Track { get; } = new();

        /// <summary>Its index in the world's list.</summary>
        internal int Place { get; set; }

        /// <summary>One that does not exist if it has no such component, or does not show it to this player.</summary>
        public Record Get(string component)
        {
            int firstNumber = 0;
            int firstText = 0;
            foreach (Layout layout in Components)
            {
                if (layout.Name == component) return new Record(layout, Numbers, Texts, firstNumber, firstText);
                firstNumber += layout.NumberCount;
                firstText += layout.TextCount;
            }
            return FindRows(component) is { IsSingle: true, Rows: { Count: 1 } rows } ? rows[0].Fields : default;
        }

        /// <summary>
        /// Whether it shows this player a component, list or map of that name. A list or a map may be empty.
        /// </summary>
        public bool Has(string name) => Get(name).Exists || FindRows(name) != null;

        /// <summary>The rows of a list or a map, in the order of their keys.</summary>
        public IReadOnlyList<Row> Rows(string collection) =>
            (IReadOnlyList<Row>?)FindRows(collection)?.Rows ?? Array.Empty<Row>();

        public Record FindRow(string collection, long key) => FindRows(collection)?.Find(key, "") ?? default;

        public Record FindRow(string collection, string key) => FindRows(collection)?.Find(0, key) ?? default;

        internal HeldRows? FindRows(string name)
        {
            foreach (HeldRows held in Collections)
            {
                if (held.Name == name) return held;
            }
            return null;
        }
    }

    /// <summary>The rows that a thing has of one collection, in the order of their keys.</summary>
    internal sealed class HeldRows
    {
        private static readonly Comparer<Row> ByKey = Comparer<Row>.Create(
            (a, b) => a.Key != b.Key ? a.Key.CompareTo(b.Key) : string.CompareOrdinal(a.TextKey, b.TextKey));

        public HeldRows(string name, bool isSingle)
        {
            Name = name;
            IsSingle = isSingle;
        }

        public string Name { get; }
        public bool IsSingle { get; }
        public List<Row> Rows { get; } = new();

        public Record Find(long key, string textKey)
        {
            int place = Rows.BinarySearch(new Row(key, textKey, default), ByKey);
            return place < 0 ? default : Rows[place].Fields;
        }

        /// <summary>Of the erased rows, only the keys count.</summary>
        public void Change(List<Row> erased, List<Row> changed)
        {
            erased.Sort(ByKey);
            if (erased.Count > 0) Rows.RemoveAll(row => erased.BinarySearch(row, ByKey) >= 0);
            int oldCount = Rows.Count;
            foreach (Row row in changed)
            {
                int place = Rows.BinarySearch(0, oldCount, row, ByKey);
                if (place < 0) Rows.Add(row);
                else Rows[place] = row;
            }
            if (Rows.Count > oldCount) Rows.Sort(ByKey);
        }
    }
}
