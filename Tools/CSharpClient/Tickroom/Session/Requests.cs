using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// What the game has asked of the server. A request waits for the welcome, is sent once, and gets exactly one
    /// answer.
    /// </summary>
    internal sealed class Requests
    {
        private const int MostWaiting = 256;

        private readonly Link _link;
        private readonly Notices _notices;
        // Oldest first.
        private readonly List<Request> _open = new();
        private uint _lastNumber;

        public Requests(Link link, Notices notices)
        {
            _link = link;
            _notices = notices;
        }

        public uint NextNumber() => ++_lastNumber;

        /// <summary>The function turns the answer's packet into the result.</summary>
        public Task<TResult> Ask<TAnswer, TResult>(
            PacketId id, IMessage packet, uint number, Func<TAnswer, TResult> read)
        {
            var result = new TaskCompletionSource<TResult>();
            void Succeed(object answer)
            {
                if (answer is not TAnswer fitting) throw new InvalidDataException("an answer of the wrong kind");
                try
                {
                    TResult value = read(fitting);
                    _notices.Add(() => result.SetResult(value));
                }
                catch (InvalidDataException error)
                {
                    var refusal = new RefusedException(Reason.BadRequest, "the reply is " + error.Message);
                    _notices.Add(() => result.SetException(refusal));
                }
            }
            Add(new Request(number, id == PacketId.C_CALL, Succeed, result.SetException), (ushort)id, packet);
            return result.Task;
        }

        /// <summary>
        /// For a packet that gets no answer. The function hears if it cannot even wait for the connection.
        /// </summary>
        public void Tell(ushort id, IMessage packet, Action<RefusedException> onRefused) =>
            Add(new Request(0, false, _ => { }, onRefused), id, packet);

        /// <summary>After a welcome.</summary>
        public void SendWaiting()
        {
            foreach (Request request in _open)
            {
                if (request.Frame != null) _link.SendFrame(request.Frame.Written);
                request.Frame = null;
            }
            _open.RemoveAll(request => request.Number == 0);
        }

        /// <summary>An answer that comes after its call has timed out is dropped.</summary>
        public void Answer(uint number, object answer)
        {
            if (_open.Find(request => request.Number == number && request.Frame == null) is not { } answered) return;
            if (answer is RefusedException refusal) Fail(answered, refusal);
            else answered.Succeed(answer);
            _open.Remove(answered);
        }

        /// <summary>
        /// The connection has ended. What has not been sent goes on waiting, and so does the join that a redirect
        /// carries.
        /// </summary>
        public void FailSent(string why, uint carried = 0) =>
            FailWhere(request => request.Frame == null && request.Number != carried, why);

        public void FailAll(string why) => FailWhere(_ => true, why);

        public void TimeOutCalls(double now, double limit)
        {
            for (int index = 0; limit > 0 && index < _open.Count && now - _open[index].MadeAt >= limit;)
            {
                Request request = _open[index];
                if (!request.IsCall)
                {
                    ++index;
                    continue;
                }
                _open.RemoveAt(index);
                string why = request.Frame == null
                    ? "the server has not answered in time"
                    : "there was no connection in time, so the call was not sent";
                Fail(request, new RefusedException(Reason.TimedOut, why));
            }
        }

        private void Add(Request request, ushort id, IMessage packet)
        {
            byte[] body = packet.ToBytes();
            if (RefusalOf(body.Length) is { } refusal)
            {
                _notices.AddForNextPoll(() => request.Fail(refusal));
                return;
            }
            request.Frame = new WireWriter();
            request.MadeAt = _link.Now;
            FrameReader.Write(request.Frame, id, body);
            _open.Add(request);
            if (_link.IsWelcomed) SendWaiting();
        }

        // Null for a request that can be sent, or can wait for the welcome.
        private RefusedException? RefusalOf(int bytes)
        {
            if (bytes > FrameReader.MostBodyBytes)
                return new(Reason.BadRequest, $"it has {bytes} bytes, and a packet holds {FrameReader.MostBodyBytes}");
            if (_link.IsIdle) return new(Reason.ConnectionLost, "there is no connection");
            if (!_link.IsWelcomed && _open.Count >= MostWaiting)
                return new(Reason.Busy, "too many requests are waiting for the connection");
            return null;
        }

        private void FailWhere(Predicate<Request> isLost, string why)
        {
            foreach (Request request in _open.FindAll(isLost))
                Fail(request, new RefusedException(Reason.ConnectionLost, why));
            _open.RemoveAll(isLost);
        }

        private void Fail(Request request, RefusedException refusal) => _notices.Add(() => request.Fail(refusal));

        private sealed class Request
        {
            public Request(uint number, bool isCall, Action<object> succeed, Action<RefusedException> fail)
            {
                Number = number;
                IsCall = isCall;
                Succeed = succeed;
                Fail = fail;
            }

            public uint Number { get; }
            public bool IsCall { get; }
            public Action<object> Succeed { get; }
            public Action<RefusedException> Fail { get; }
            public double MadeAt { get; set; }

            /// <summary>Null once it has been sent.</summary>
            public WireWriter? Frame { get; set; }
        }
    }
}
