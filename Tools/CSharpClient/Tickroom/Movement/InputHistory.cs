using System.Collections.Generic;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>One input that has been sent.</summary>
    internal sealed class SentInput
    {
        private const uint GameInputTag = (8 << 3) | 2;

        /// <summary>All but the game's own input, which would be a new array each time.</summary>
        public C_INPUT Fields { get; } = new();

        public WireWriter GameInput { get; } = new();

        /// <summary>The whole C_INPUT, once it has been encoded.</summary>
        public WireWriter Packet { get; } = new();

        /// <summary>
        /// It is repeated in datagrams all the same, or a later input could overtake it and have it dropped.
        /// </summary>
        public bool IsOnSession { get; set; }

        public void Encode()
        {
            Packet.Clear();
            ((IMessage)Fields).WriteTo(Packet);
            if (!GameInput.Written.IsEmpty) Packet.Tag(GameInputTag).WriteBytes(GameInput.Written);
        }
    }

    /// <summary>
    /// The inputs that no snapshot has acknowledged, oldest first. Prediction repeats them, and so does the lane.
    /// </summary>
    internal sealed class InputHistory
    {
        // The server keeps no more than this many waiting.
        private const int Most = 64;

        private readonly List<SentInput> _pending = new();
        private readonly Stack<SentInput> _spare = new();
        private uint _lastSequence;

        public int Count => _pending.Count;

        public bool IsFull => Count == Most;

        public SentInput this[int index] => _pending[index];

        /// <summary>
        /// It has its sequence, and the caller fills in the rest. When there are too many, it takes the newest's place.
        /// </summary>
        public SentInput Add()
        {
            if (!IsFull) _pending.Add(_spare.Count > 0 ? _spare.Pop() : new SentInput());
            SentInput input = _pending[^1];
            input.Fields.Sequence = ++_lastSequence;
            input.GameInput.Clear();
            input.IsOnSession = false;
            return input;
        }

        public void Acknowledge(uint lastInput)
        {
            while (Count > 0 && _pending[0].Fields.Sequence <= lastInput)
            {
                _spare.Push(_pending[0]);
                _pending.RemoveAt(0);
            }
        }

        /// <summary>For a new connection.</summary>
        public void Restart()
        {
            Acknowledge(uint.MaxValue);
            _lastSequence = 0;
        }
    }
}
