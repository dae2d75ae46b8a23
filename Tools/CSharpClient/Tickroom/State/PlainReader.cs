using System.Collections.Generic;
using System.IO;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>Applies S_SNAPSHOT, which a server sends only if it is too old to have packed snapshots.</summary>
    internal static class PlainReader
    {
        public static void Apply(S_SNAPSHOT snapshot, World world)
        {
            world.Tick = snapshot.Tick;
            world.RowsTick = snapshot.Tick;
            world.IsPartial = snapshot.Partial;
            world.SetOwn(snapshot.LastInput, snapshot.X, snapshot.Y, snapshot.Character);
            foreach (uint id in snapshot.Left) world.Remove(id);
            foreach (Wire.Thing sent in snapshot.Things) world.Put(sent);

            for (int next = 0; next < snapshot.Values.Count;)
            {
                int[] numbers = world.Known(snapshot.Values[next++]).Numbers;
                for (int index = 0; index < numbers.Length; ++index)
                    numbers[index] = WireReader.Unzigzag(WordAt(snapshot.Values, next++));
            }
            for (int next = 0; next < snapshot.Deltas.Count;)
            {
                int[] numbers = world.Known(snapshot.Deltas[next++]).Numbers;
                int masks = next;
                next += (numbers.Length + 31) / 32;
                for (int index = 0; index < numbers.Length; ++index)
                {
                    if (((WordAt(snapshot.Deltas, masks + index / 32) >> (index % 32)) & 1) != 0)
                        numbers[index] += WireReader.Unzigzag(WordAt(snapshot.Deltas, next++));
                }
            }
        }

        private static uint WordAt(List<uint> words, int index) =>
            index < words.Count ? words[index] : throw new InvalidDataException("a snapshot that ends too soon");
    }
}
