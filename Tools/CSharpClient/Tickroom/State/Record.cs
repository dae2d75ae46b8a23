using System;
using System.Collections.Generic;
using System.IO;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// The fields of one component, row or event. A field that it lacks reads as 0 or empty. That of a component is a
    /// view, so get it again after each Poll.
    /// </summary>
    public readonly struct Record
    {
        private readonly Layout? _layout;
        private readonly int[] _numbers;
        private readonly string[] _texts;
        private readonly int _firstNumber;
        private readonly int _firstText;

        internal Record(Layout layout, int[] numbers, string[] texts, int firstNumber = 0, int firstText = 0)
        {
            _layout = layout;
            _numbers = numbers;
            _texts = texts;
            _firstNumber = firstNumber;
            _firstText = firstText;
        }

        /// <summary>False for a component that the thing does not have.</summary>
        public bool Exists => _layout != null;

        /// <summary>Of its type.</summary>
        public string Name => _layout?.Name ?? "";

        public double Number(string field)
        {
            if (Find(field) is not { IsText: false } place) return 0;
            long bits = BitsOf(place);
            return (place.IsUnsigned ? (ulong)bits : (double)bits) * place.Step;
        }

        /// <summary>Exact for a 64-bit number; cast it for an unsigned one. Any other number is rounded.</summary>
        public long Integer(string field)
        {
            if (Find(field) is not { IsText: false } place) return 0;
            return place.Step == 1 ? BitsOf(place) : (long)Math.Round(Number(field), MidpointRounding.AwayFromZero);
        }

        public string Text(string field) =>
            Find(field) is { IsText: true } place ? _texts[_firstText + place.Index] : "";

        private Layout.Place? Find(string field) => _layout?.Find(field);

        // A 64-bit number is what its own field holds, plus a rest in two fields at the end, low half first.
        private long BitsOf(Layout.Place place)
        {
            long bits = _numbers[_firstNumber + place.Index];
            for (int half = 0; half < place.Rest.Count; ++half)
                bits += (long)(uint)_numbers[_firstNumber + place.Rest[half]] << (32 * half);
            return bits;
        }
    }

    /// <summary>One row of a replicated list or map.</summary>
    public readonly struct Row
    {
        internal Row(long key, string textKey, Record fields)
        {
            Key = key;
            TextKey = textKey;
            Fields = fields;
        }

        /// <summary>Its index in a list, or its key in a map by numbers.</summary>
        public long Key { get; }

        /// <summary>Its key in a map by texts.</summary>
        public string TextKey { get; }

        public Record Fields { get; }
    }

    /// <summary>Where each field of a type lies among a record's numbers and texts.</summary>
    internal sealed class Layout
    {
        private readonly Dictionary<string, Place> _places = new();

        public Layout(RecordType type)
        {
            Name = type.Name;
            var byIndex = new List<Place>();
            foreach (RecordType.Types.Field field in type.Fields)
            {
                bool isText = field.Kind == RecordType.Types.Field.Types.Kind.Text;
                var place = new Place(isText, isText ? TextCount++ : NumberCount++, field.Step, field.IsUnsigned);
                if (field.Kind == RecordType.Types.Field.Types.Kind.Thing) ThingIndexes.Add(place.Index);
                if (field.RestOf == 0)
                    _places.TryAdd(field.Name, place);
                else if (!isText && field.RestOf <= byIndex.Count &&
                         byIndex[(int)field.RestOf - 1].Rest is { Count: < 2 } rest)
                    rest.Add(place.Index);
                byIndex.Add(place);
            }
        }

        public string Name { get; }
        public int NumberCount { get; }
        public int TextCount { get; }

        /// <summary>Of the numbers that are ids of things.</summary>
        public List<int> ThingIndexes { get; } = new();

        public Place? Find(string field) => _places.GetValueOrDefault(field);

        public Record Take(List<int> numbers, List<string> texts) =>
            numbers.Count == NumberCount && texts.Count == TextCount
                ? new Record(this, numbers.ToArray(), texts.ToArray())
                : throw new InvalidDataException($"a {Name} that does not fit the schema");

        public sealed class Place
        {
            public Place(bool isText, int index, double step, bool isUnsigned)
            {
                IsText = isText;
                Index = index;
                Step = step;
                IsUnsigned = isUnsigned;
            }

            public bool IsText { get; }
            public int Index { get; }
            public double Step { get; }
            public bool IsUnsigned { get; }

            /// <summary>The indexes of the two halves that complete a 64-bit number.</summary>
            public List<int> Rest { get; } = new();
        }
    }
}
