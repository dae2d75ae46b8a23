using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// Applies S_ROWS to a world. A change that takes several packets takes effect whole, with the last.
    /// </summary>
    internal sealed class RowsReader
    {
        // Far more than a server sends. It bounds the memory that a change which never ends can take.
        private const int MostRowsOfAChange = 1 << 20;

        private readonly World _world;
        private readonly Action<Thing, string> _onRows;
        private readonly List<Row> _erased = new();
        private readonly List<Row> _changed = new();
        private (Layout Row, bool IsSingle)[] _types = Array.Empty<(Layout, bool)>();
        // The first piece of a change that has more to come.
        private S_ROWS.Types.Change? _open;

        public RowsReader(World world, Action<Thing, string> onRows)
        {
            _world = world;
            _onRows = onRows;
        }

        public void SetSchema(S_SCHEMA schema) => _types = schema.Collections
            .Select(type => (new Layout(type.Row ?? new RecordType()), type.Shape == Collection.Types.Shape.Single))
            .ToArray();

        public void Clear()
        {
            _open = null;
            _erased.Clear();
            _changed.Clear();
        }

        public void Apply(S_ROWS rows)
        {
            foreach (S_ROWS.Types.Change piece in rows.Changes)
            {
                _open ??= piece;
                if (_open.Thing != piece.Thing || _open.Collection != piece.Collection)
                    throw new InvalidDataException("a change to rows in the middle of another");
                (Layout layout, bool isSingle) = World.Pick(_types, piece.Collection);
                _erased.AddRange(piece.Erased.Select(key => new Row(key, "", default)));
                _erased.AddRange(piece.ErasedTexts.Select(key => new Row(0, key, default)));
                foreach (S_ROWS.Types.Row row in piece.Rows)
                    _changed.Add(new Row(row.Key, row.TextKey, layout.Take(row.Numbers, row.Texts)));
                if (_erased.Count + _changed.Count > MostRowsOfAChange)
                    throw new InvalidDataException("a change to too many rows");
                if (piece.More) continue;

                // A later snapshot may have overtaken these rows, and have taken their thing away.
                if (_world.Find(piece.Thing) is { } thing && !_world.HasPassedOn(thing.Id))
                    Commit(thing, new HeldRows(layout.Name, isSingle), _open.StartsEmpty, piece.IsGone);
                Clear();
            }
        }

        private void Commit(Thing thing, HeldRows empty, bool startsEmpty, bool isGone)
        {
            HeldRows? held = thing.FindRows(empty.Name);
            if (isGone)
            {
                if (held == null) return;
                thing.Collections.Remove(held);
            }
            else
            {
                if (held == null) thing.Collections.Add(held = empty);
                if (startsEmpty) held.Rows.Clear();
                held.Change(_erased, _changed);
            }
            _onRows(thing, empty.Name);
        }
    }
}
