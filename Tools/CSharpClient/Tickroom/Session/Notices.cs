using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Tickroom
{
    /// <summary>
    /// What the game has yet to be told. Its code runs only between two packets, when the client is in order. So it may
    /// call anything, and what it throws leaves Poll with nothing lost.
    /// </summary>
    internal sealed class Notices
    {
        private readonly Queue<Action> _waiting = new();
        private readonly Queue<Action> _forNextPoll = new();

        public void Add(Action notice) => _waiting.Enqueue(notice);

        /// <summary>For the answer to what the game has just done, which it may do again as soon as it hears.</summary>
        public void AddForNextPoll(Action notice) => _forNextPoll.Enqueue(notice);

        public void BeginPoll()
        {
            while (_forNextPoll.Count > 0) Add(_forNextPoll.Dequeue());
        }

        public void Deliver()
        {
            while (_waiting.Count > 0) _waiting.Dequeue()();
        }

        /// <summary>No Poll will follow, so it goes on after an exception, and throws the first at the end.</summary>
        public void DeliverForTheLastTime()
        {
            ExceptionDispatchInfo? first = null;
            BeginPoll();
            while (_waiting.Count > 0)
            {
                try
                {
                    Deliver();
                }
                catch (Exception error)
                {
                    first ??= ExceptionDispatchInfo.Capture(error);
                }
            }
            first?.Throw();
        }
    }
}
