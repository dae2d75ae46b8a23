using System;
using System.Collections.Generic;

namespace Tickroom
{
    /// <summary>
    /// What the game has yet to be told. Its code runs only between two packets, when the client is in order. So it may call
    /// anything, and what it throws leaves Poll with nothing lost.
    /// </summary>
    internal sealed class Notices
    {
        private readonly Queue<Action> _waiting = new();

        public void Add(Action notice) => _waiting.Enqueue(notice);

        public void Deliver()
        {
            while (_waiting.Count > 0) _waiting.Dequeue()();
        }
    }
}
