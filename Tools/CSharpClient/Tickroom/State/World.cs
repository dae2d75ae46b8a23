using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>What a client sees of its room.</summary>
    public sealed class World
    {
        private readonly List<Thing> _things = new();
        private readonly Dictionary<uint, Thing> _byId = new();
        private readonly Action<Thing> _onEntered;
        private readonly Action<Thing> _onLeft;
        private readonly List<Layout> _layouts = new();
        private Layout[] _components = Array.Empty<Layout>();
        private Layout[] _events = Array.Empty<Layout>();

        internal World(Action<Thing> onEntered, Action<Thing> onLeft)
        {
            _onEntered = onEntered;
            _onLeft = onLeft;
        }

        /// <summary>In no order. A loop by index allocates nothing, while foreach allocates its enumerator.</summary>
        public IReadOnlyList<Thing> Things => _things;

        /// <summary>The player's own thing, or null.</summary>
        public Thing? Own => Find(Character.Thing);

        /// <summary>Of the last snapshot; 0 before the first.</summary>
        public uint Tick { get; internal set; }

        /// <summary>What the server replicates, and its room types.</summary>
        public S_SCHEMA Schema { get; private set; } = new();

        internal uint LastInput { get; set; }
        internal bool IsPartial { get; set; }
        internal Character Character { get; private set; } = new();
        internal float OwnX { get; private set; }
        internal float OwnY { get; private set; }

        /// <summary>
        /// Of the snapshot that the rows and events in hand follow. With a lane, later ones may have overtaken them.
        /// </summary>
        internal uint RowsTick { get; set; }

        public Thing? Find(uint id) => _byId.TryGetValue(id, out Thing? thing) ? thing : null;

        internal static T Pick<T>(IReadOnlyList<T> types, uint index) =>
            index < types.Count
                ? types[(int)index]
                : throw new InvalidDataException("a type that the schema does not have");

        internal Thing Known(uint id) => Find(id) ?? throw new InvalidDataException("a change that fits no thing");

        internal void SetSchema(S_SCHEMA schema)
        {
            Layout[] components = schema.Components.Select(type => new Layout(type)).ToArray();
            if (components.Length == 0 || components[0].NumberCount < 4 || components[0].TextCount < 1)
                throw new InvalidDataException("a schema that does not begin with Object");
            Clear();
            Schema = schema;
            _components = components;
            _events = schema.Events.Select(type => new Layout(type)).ToArray();
        }

        internal void Clear()
        {
            while (_things.Count > 0) Remove(_things[^1].Id);
            Tick = 0;
            RowsTick = 0;
            LastInput = 0;
            IsPartial = false;
            Character = new Character();
            OwnX = 0;
            OwnY = 0;
        }

        internal void SetOwn(uint lastInput, float? x, float? y, Character? character)
        {
            LastInput = lastInput;
            OwnX = x ?? OwnX;
            OwnY = y ?? OwnY;
            Character = character ?? Character;
        }

        /// <summary>Adds it, or replaces the values of the one with its id.</summary>
        internal Thing Put(Wire.Thing sent)
        {
            long numbers = 0;
            long texts = 0;
            _layouts.Clear();
            foreach (uint index in sent.Components)
            {
                _layouts.Add(Pick(_components, index));
                numbers += _layouts[^1].NumberCount;
                texts += _layouts[^1].TextCount;
            }
            bool beginsWithObject = _layouts.Count > 0 && sent.Components[0] == 0;
            if (sent.Id == 0 || !beginsWithObject || numbers != sent.Numbers.Count || texts != sent.Texts.Count)
                throw new InvalidDataException("a thing that does not fit the schema");
            Thing? known = Find(sent.Id);
            Thing thing = known ?? new Thing(sent.Id) { Place = _things.Count };
            thing.Components = Refill(thing.Components, _layouts);
            thing.Numbers = Refill(thing.Numbers, sent.Numbers);
            thing.Texts = Refill(thing.Texts, sent.Texts);
            if (known != null) return thing;
            _things.Add(thing);
            _byId.Add(thing.Id, thing);
            _onEntered(thing);
            return thing;
        }

        /// <summary>It ignores an id that it does not have.</summary>
        internal void Remove(uint id)
        {
            if (!_byId.Remove(id, out Thing? thing)) return;
            _things[^1].Place = thing.Place;
            _things[thing.Place] = _things[^1];
            _things.RemoveAt(_things.Count - 1);
            _onLeft(thing);
        }

        /// <summary>
        /// Whether a snapshot that has overtaken the rows and events in hand has given the id to another thing.
        /// </summary>
        internal bool HasPassedOn(uint id) => Find(id)?.History.EnteredAt > RowsTick;

        internal Record ReadEvent(S_EVENT sent)
        {
            Layout layout = Pick(_events, sent.Type);
            foreach (int index in layout.ThingIndexes)
            {
                if (index < sent.Numbers.Count && HasPassedOn((uint)sent.Numbers[index])) sent.Numbers[index] = 0;
            }
            return layout.Take(sent.Numbers, sent.Texts);
        }

        private static T[] Refill<T>(T[] array, List<T> values)
        {
            if (array.Length != values.Count) return values.ToArray();
            values.CopyTo(array);
            return array;
        }
    }
}
