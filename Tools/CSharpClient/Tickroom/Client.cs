using System;
using System.Collections.Generic;
using System.Numerics;
using System.Threading.Tasks;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// A game's connection to a server, or to a cluster. The game's thread calls everything, and nothing makes it wait.
    /// Events are raised and tasks are completed by Poll alone, so never block on a task. A task fails with a
    /// RefusedException. Requests that are made before the welcome, or during a resume, wait for the connection.
    /// </summary>
    public sealed class Client : ClientEvents, IDisposable
    {
        private readonly Conversation _conversation;
        private bool _isPolling;
        private bool _isDisposed;

        public Client() : this(new SocketTransport())
        {
        }

        /// <summary>The client owns the transport.</summary>
        public Client(ITransport transport) => _conversation = new Conversation(transport, this, Notices);

        /// <summary>0 until the welcome.</summary>
        public ulong PlayerId => _conversation.PlayerId;

        public string Name => _conversation.Name;

        /// <summary>Null outside a room.</summary>
        public Room? Room => Play.Room;

        /// <summary>The leader is the first member. There are none for a player who is in no party.</summary>
        public S_PARTY Party => _conversation.Party;

        public World World => Play.World;

        public TimeSpan TickPeriod => SpanOf(Play.TickSeconds);

        public float ViewRadius => Play.ViewRadius;

        /// <summary>Smoothed, and zero until the first pong.</summary>
        public TimeSpan RoundTrip => SpanOf(Link.RoundTrip);

        /// <summary>In UTC, from the first pong on.</summary>
        public DateTime ServerTime => Link.ServerTime;

        /// <summary>Whether the last snapshot came by UDP.</summary>
        public bool IsOnUdp => Play.Snapshots.IsOnLane;

        /// <summary>How far others are shown behind the newest snapshot now.</summary>
        public double InterpolationTicks => Play.Interpolator.DelayTicks;

        /// <summary>How far the last snapshot was from what had been predicted.</summary>
        public float LastCorrection => Play.Predictor.LastCorrection;

        private Link Link => _conversation.Link;

        private Play Play => _conversation.Play;

        // Nothing would end the task of a request that was made after Dispose.
        private Requests Requests => Usable.Requests;

        private Conversation Usable => _isDisposed ? throw new ObjectDisposedException(nameof(Client)) : _conversation;

        /// <summary>In place of any other connection. The task ends with the welcome.</summary>
        public Task ConnectAsync(ClientOptions options) => Usable.Begin(options.Copy());

        /// <summary>The next Poll fails the tasks that are open.</summary>
        public void Disconnect()
        {
            if (!_isDisposed) _conversation.Quit();
        }

        /// <summary>
        /// Disconnects, and fails the tasks that are open. It waits up to 100 ms for the last words to leave. After it,
        /// a connect or a request throws ObjectDisposedException, and Poll does nothing.
        /// </summary>
        public void Dispose()
        {
            if (_isDisposed) return;
            Disconnect();
            _isDisposed = true;
            if (!_isPolling) FinishDisposing();
        }

        /// <summary>
        /// Once in each frame: raises the events for what has arrived, and sends the inputs that are due. What a
        /// handler throws comes out of here, and the next Poll goes on where this one stopped. The first exception of
        /// the functions that Predict was given comes out at the end, when all else is done.
        /// </summary>
        public void Poll()
        {
            if (_isDisposed) return;
            if (_isPolling)
                throw new InvalidOperationException("Poll cannot be called from an event or a task of its own");
            _isPolling = true;
            try
            {
                _conversation.Poll();
            }
            finally
            {
                _isPolling = false;
                // A handler has disposed of the client.
                if (_isDisposed) FinishDisposing();
            }
        }

        /// <summary>
        /// What the player is doing, from now on. The move is cut to a length of 1. A button that is down for less than
        /// a tick is still sent.
        /// </summary>
        public void Steer(float moveX, float moveY, float aimDegrees = 0, uint buttons = 0) =>
            Play.Steering.Set(new Vector2(moveX, moveY), aimDegrees, buttons);

        /// <summary>
        /// As of the last Poll: predicted for the player's own character, and interpolated for the rest.
        /// </summary>
        public Placement PlacementOf(Thing thing) => Play.PlacementOf(thing);

        /// <summary>
        /// Tells the client of a step function, which it then predicts with in each room whose type has the same. It
        /// keeps the two messages and works on them, so after each Poll the state is the predicted one. It calls
        /// fillInput once for each input that it sends. An input may encode to at most 256 bytes.
        /// </summary>
        public void Predict<TInput, TState>(
            TInput input, TState state, Action<Stride, TInput, TState> step, Action<TInput> fillInput)
            where TInput : class, IMessage where TState : class, IMessage =>
            Play.AddStep(new GameStep(input, state, stride => step(stride, input, state), () => fillInput(input)));

        /// <summary>Joins a room of that type, or creates one.</summary>
        public Task<Room> JoinAsync(string type) => JoinAsync(new C_JOIN { Type = type ?? "" });

        public Task<Room> JoinByIdAsync(string roomId) =>
            JoinAsync(new C_JOIN { Mode = C_JOIN.Types.Mode.ById, RoomId = roomId ?? "" });

        /// <summary>With options, a private room or reserved seats. The client sets the request's number.</summary>
        public Task<Room> JoinAsync(C_JOIN join) =>
            Requests.Ask(PacketId.C_JOIN, join, join.Request = Requests.NextNumber(), (Room room) => room);

        public Task<IReadOnlyList<Room>> ListRoomsAsync(
            string type = "", IReadOnlyDictionary<string, string>? filter = null)
        {
            var packet = new C_LIST_ROOMS { Request = Requests.NextNumber(), Type = type ?? "" };
            foreach ((string key, string value) in filter ?? new Dictionary<string, string>())
                packet.Filter[key] = value ?? "";
            return Requests.Ask(PacketId.C_LIST_ROOMS, packet, packet.Request, (IReadOnlyList<Room> rooms) => rooms);
        }

        /// <summary>A call of a service, such as Shop.Buy. The client never sends one twice.</summary>
        public Task<TReply> CallAsync<TRequest, TReply>(Method<TRequest, TReply> method, TRequest request)
            where TRequest : class, IMessage where TReply : class, IMessage =>
            Call(method.Name, request.ToBytes(), reply => method.MakeReply().Parse(reply));

        /// <summary>
        /// The same without generated types. The name is package.Service/Method, and the bytes are Protobuf's.
        /// </summary>
        public Task<byte[]> CallAsync(string name, byte[] request) =>
            Call(name ?? "", request ?? Array.Empty<byte>(), reply => reply);

        /// <summary>The name is that of a player or of a queue, as the action needs.</summary>
        public Task ChangePartyAsync(C_PARTY.Types.Action action, string name = "")
        {
            var packet = new C_PARTY { Request = Requests.NextNumber(), Action = action, Name = name ?? "" };
            return Requests.Ask(PacketId.C_PARTY, packet, packet.Request, (S_DONE done) => done);
        }

        /// <summary>
        /// Lists, creates or erases characters of the player's account, and gives all of them, oldest first.
        /// </summary>
        public Task<IReadOnlyList<NamedPlayer>> ManageCharactersAsync(
            C_CHARACTERS.Types.Action action, string name = "")
        {
            var packet = new C_CHARACTERS { Request = Requests.NextNumber(), Action = action, Name = name ?? "" };
            return Requests.Ask<S_CHARACTERS, IReadOnlyList<NamedPlayer>>(
                PacketId.C_CHARACTERS, packet, packet.Request, list => list.Characters);
        }

        /// <summary>
        /// For a guest, who keeps their character and their place in the room. The login must lead to an account that
        /// has no character yet, as "register" does.
        /// </summary>
        public Task BecomeAccountAsync(Login login)
        {
            var packet = new C_BECOME_ACCOUNT
            {
                Request = Requests.NextNumber(),
                Method = login.Method,
                Name = login.Name,
                Secret = login.Secret,
            };
            return ChangeLogin(PacketId.C_BECOME_ACCOUNT, packet, packet.Request, login);
        }

        public Task ChangePasswordAsync(string oldPassword, string newPassword)
        {
            Login now = Link.Reconnector?.Login ?? new Login();
            var next = new Login(now.Name, "password", newPassword, now.Character);
            var packet = new C_CHANGE_PASSWORD
            {
                Request = Requests.NextNumber(),
                Name = now.Name,
                OldPassword = oldPassword ?? "",
                NewPassword = next.Secret,
            };
            return ChangeLogin(PacketId.C_CHANGE_PASSWORD, packet, packet.Request, next);
        }

        public void Leave() => SendPacket((ushort)PacketId.C_LEAVE, new C_LEAVE());

        /// <summary>A whisper is to a player's name.</summary>
        public void Say(string text, ChatScope scope = ChatScope.ChatRoom, string to = "") =>
            SendPacket((ushort)PacketId.C_CHAT, new C_CHAT { Text = text ?? "", Scope = scope, To = to ?? "" });

        /// <summary>For the generated Send of a game's own packet.</summary>
        public void SendPacket(ushort id, IMessage packet) => Requests.Tell(id, packet, TellRefused);

        // On Mono, TimeSpan.FromSeconds rounds to milliseconds.
        private static TimeSpan SpanOf(double seconds) =>
            TimeSpan.FromTicks((long)Math.Round(seconds * TimeSpan.TicksPerSecond));

        private void FinishDisposing()
        {
            Link.Transport.Dispose();
            Notices.DeliverForTheLastTime();
        }

        private Task<TReply> Call<TReply>(string name, byte[] body, Func<byte[], TReply> parse)
        {
            var packet = new C_CALL
            {
                Request = Requests.NextNumber(),
                Name = name,
                Body = body,
                LastTick = Play.TickForCalls,
            };
            return Requests.Ask(PacketId.C_CALL, packet, packet.Request, (S_REPLY reply) => parse(reply.Body));
        }

        private Task<S_DONE> ChangeLogin(PacketId id, IMessage packet, uint number, Login next) =>
            Requests.Ask(id, packet, number, (S_DONE done) =>
            {
                Link.Reconnector?.ChangeLogin(next);
                return done;
            });
    }
}
