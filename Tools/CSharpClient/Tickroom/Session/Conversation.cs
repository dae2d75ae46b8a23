using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>Reads what the server sends, and passes each packet to the part of the client that it is for.</summary>
    internal sealed class Conversation
    {
        private const ushort FirstEngineId = 60000;
        private const int MostListedRooms = 1 << 20;

        private readonly ClientEvents _events;
        private List<Room> _listedRooms = new();
        private double _lastArrivalAt = double.NegativeInfinity;
        // Until the first welcome of a Connect.
        private TaskCompletionSource<bool>? _connecting;

        public Conversation(ITransport transport, ClientEvents events, Notices notices)
        {
            _events = events;
            Notices = notices;
            Link = new Link(transport);
            Requests = new Requests(Link, notices);
            var world = new World(events.TellEntered, events.TellLeft);
            Play = new Play(Link, notices, world, new RowsReader(world, events.TellRows), events.RaiseSnapshot);
        }

        public Notices Notices { get; }
        public Link Link { get; }
        public Requests Requests { get; }
        public Play Play { get; }
        public ulong PlayerId { get; private set; }
        public string Name { get; private set; } = "";
        public S_PARTY Party { get; private set; } = new();

        public Task Begin(ClientOptions options)
        {
            Quit();
            Link.Begin(options);
            _connecting = new TaskCompletionSource<bool>();
            return _connecting.Task;
        }

        public void Quit()
        {
            if (Link.IsWelcomed) Link.Send(PacketId.C_QUIT, new C_QUIT());
            GiveUp(Reason.ConnectionLost, "the game has disconnected");
        }

        public void Poll()
        {
            Notices.BeginPoll();
            Notices.Deliver();
            ReceiveAll();
            Requests.TimeOutCalls(Link.Now, Link.Options.CallTimeout.TotalSeconds);
            if (!Link.DialIfDue()) Lose(Reason.BadRequest, "the login and the game's version do not fit in a packet");
            Link.PingIfDue();
            Play.SendDueInputs();
            Notices.Deliver();
            Play.ThrowGamesError();
        }

        // All that had arrived when it began, so that a flood cannot keep it for ever.
        private void ReceiveAll()
        {
            for (double began = Link.Now; Link.IsOpen && ReceiveNext(began);) Notices.Deliver();
            if (Link.IsOpen && Link.HasFallenSilent()) Lose(Reason.ConnectionLost, "the server has stopped answering");
        }

        // False when there is no more for now.
        private bool ReceiveNext(double until)
        {
            ushort id;
            ReadOnlySpan<byte> body;
            try
            {
                if (Play.Snapshots.TryRelease(out PacketId heldId, out byte[] held))
                {
                    id = (ushort)heldId;
                    body = held;
                }
                else if (!Link.Incoming.TryTake(out id, out body))
                {
                    return _lastArrivalAt <= until && TakeArrival();
                }
                else if (Play.Snapshots.HoldBack((PacketId)id, body))
                {
                    return true;
                }
                if (id >= FirstEngineId) Handle((PacketId)id, body);
            }
            catch (InvalidDataException fault)
            {
                Lose(Reason.Unknown, "the server sent " + fault.Message);
                return false;
            }
            if (id < FirstEngineId) _events.RaisePacket(id, body);
            return true;
        }

        private bool TakeArrival()
        {
            if (Link.Transport.TryReceive(out Arrival arrival))
            {
                _lastArrivalAt = arrival.Time;
                if (arrival.IsDatagram)
                {
                    Play.OnDatagram(arrival.Bytes, arrival.Time);
                    return true;
                }
                Link.HeardAt = arrival.Time;
                Link.Incoming.Add(arrival.Bytes);
                return true;
            }
            if (Link.Transport.EndedBecause is not { } why) return false;
            if (Play.Snapshots.StopWaiting()) return true;
            Lose(Reason.ConnectionLost, why);
            return false;
        }

        // A packet that is newer than this library is ignored.
        private void Handle(PacketId id, ReadOnlySpan<byte> body)
        {
            switch (id)
            {
                case PacketId.S_SCHEMA: OnSchema(new S_SCHEMA().Parse(body)); break;
                case PacketId.S_WELCOME: OnWelcome(new S_WELCOME().Parse(body)); break;
                case PacketId.S_GOODBYE: OnGoodbye(new S_GOODBYE().Parse(body)); break;
                case PacketId.S_REDIRECT: OnRedirect(new S_REDIRECT().Parse(body)); break;
                case PacketId.S_PONG: Link.NotePong(body); break;
                case PacketId.S_ROOM_LIST: OnRoomList(new S_ROOM_LIST().Parse(body)); break;
                case PacketId.S_JOINED: OnJoined(new S_JOINED().Parse(body)); break;
                case PacketId.S_LEFT: OnLeft(new S_LEFT().Parse(body)); break;
                case PacketId.S_REFUSED: OnRefused(new S_REFUSED().Parse(body)); break;
                case PacketId.S_DONE: Answer(new S_DONE().Parse(body), done => done.Request); break;
                case PacketId.S_REPLY: Answer(new S_REPLY().Parse(body), reply => reply.Request); break;
                case PacketId.S_CHARACTERS: Answer(new S_CHARACTERS().Parse(body), list => list.Request); break;
                case PacketId.S_PARTY: ChangeParty(new S_PARTY().Parse(body)); break;
                case PacketId.S_CHAT: _events.TellChat(new S_CHAT().Parse(body)); break;
                case PacketId.S_WALLS: Play.Predictor.AddWalls(new S_WALLS().Parse(body)); break;
                case PacketId.S_GROUND: Play.Predictor.AddGround(new S_GROUND().Parse(body)); break;
                case PacketId.S_SNAPSHOT: Play.OnSessionSnapshot(body, false); break;
                case PacketId.S_PACKED_SNAPSHOT: Play.OnSessionSnapshot(body, true); break;
                case PacketId.S_WAIT: Play.Snapshots.OnWait(new S_WAIT().Parse(body).Tick); break;
                case PacketId.S_ROWS: Play.Rows.Apply(new S_ROWS().Parse(body)); break;
                case PacketId.S_EVENT: _events.TellEvent(Play.World.ReadEvent(new S_EVENT().Parse(body))); break;
                default: break;
            }
        }

        private void Answer<T>(T packet, Func<T, uint> numberOf) where T : IMessage =>
            Requests.Answer(numberOf(packet), packet);

        private void OnSchema(S_SCHEMA schema)
        {
            Play.World.SetSchema(schema);
            Play.Rows.SetSchema(schema);
        }

        private void OnWelcome(S_WELCOME welcome)
        {
            PlayerId = welcome.PlayerId;
            Name = welcome.Name;
            if (welcome.Lane != null && Link.AsksForUdp) Play.OpenLane(welcome.Lane);
            // An S_PARTY follows only if it has something to show.
            ChangeParty(new S_PARTY());
            if (Link.NoteWelcome(welcome)) _events.TellWelcomed();
            if (_connecting is { } connecting) Notices.Add(() => connecting.SetResult(true));
            _connecting = null;
            Requests.SendWaiting();
        }

        private void OnGoodbye(S_GOODBYE goodbye) => Lose(goodbye.Reason, goodbye.Text);

        private void OnRedirect(S_REDIRECT redirect)
        {
            if (Link.Reconnector?.OnRedirect(redirect, Link.Now) is not { } next)
            {
                Lose(Reason.Busy, "the servers keep sending this client on");
                return;
            }
            ForgetConnection(next);
            Requests.FailSent("the player has moved to another server", redirect.Request);
        }

        private void OnRoomList(S_ROOM_LIST part)
        {
            _listedRooms.AddRange(part.Rooms);
            if (_listedRooms.Count > MostListedRooms) throw new InvalidDataException("a list of rooms without end");
            if (part.More) return;
            Requests.Answer(part.Request, _listedRooms);
            _listedRooms = new List<Room>();
        }

        private void OnJoined(S_JOINED joined)
        {
            Play.ChangeRoom(joined);
            _events.TellJoined(joined.Room!);
            Requests.Answer(joined.Request, joined.Room!);
        }

        private void OnLeft(S_LEFT left)
        {
            Play.ChangeRoom(null);
            _events.TellLeftRoom(left.Text);
        }

        private void OnRefused(S_REFUSED refused)
        {
            var refusal = new RefusedException(refused.Reason, refused.Text);
            if (refused.Request == 0) _events.TellRefused(refusal);
            else Requests.Answer(refused.Request, refusal);
        }

        private void ChangeParty(S_PARTY party)
        {
            if (party.ToBytes().AsSpan().SequenceEqual(Party.ToBytes())) return;
            Party = party;
            _events.TellParty(party);
        }

        private void Lose(Reason reason, string why)
        {
            bool wasResuming = Link.Reconnector?.IsResuming ?? false;
            if (Link.Reconnector?.OnLoss(reason, Link.Now) is not { } next)
            {
                GiveUp(reason, why);
                _events.TellDisconnected(reason, why);
                return;
            }
            ForgetConnection(next);
            Requests.FailSent(why);
            // The game may disconnect when it hears of the things that have left, or of a request that has failed.
            Reconnector reconnector = Link.Reconnector;
            if (!wasResuming) _events.TellReconnecting(why, () => Link.Reconnector == reconnector);
        }

        private void GiveUp(Reason reason, string why)
        {
            ForgetConnection(null);
            Requests.FailAll(why);
            if (_connecting is { } connecting)
                Notices.Add(() => connecting.SetException(new RefusedException(reason, why)));
            _connecting = null;
        }

        private void ForgetConnection(Attempt? next)
        {
            Link.GoOn(next);
            Play.ForgetConnection();
            PlayerId = 0;
            Name = "";
            _listedRooms = new List<Room>();
            ChangeParty(new S_PARTY());
        }
    }
}
