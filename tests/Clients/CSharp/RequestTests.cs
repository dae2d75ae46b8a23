using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Tickroom.Wire;
using Web;
using static Tickroom.Tests.Program;

namespace Tickroom.Tests
{
    /// <summary>The client on a transport whose clock and server are the test.</summary>
    internal static partial class RequestTests
    {
        public static void Run()
        {
            var tests = new Action<Client, FakeTransport>[]
            {
                ARequestWaitsForTheWelcomeAndIsAnsweredOnlyInPoll,
                ACallTimesOutOnceAndItsLateReplyIsDropped,
                ADropFailsWhatWasSentAndKeepsWhatWaits,
                RequestsBeyondTheLimitsAreRefused,
                AHandlerThatThrowsLosesNothing,
                AHandlerMayDisconnect,
                ASilentServerCountsAsLost,
                AGamesPacketsGoBothWays,
                DamagedPacketsNeverThrow,
                AGameThatRetriesAtOnceCannotKeepPollForEver,
                AGameThatGivesUpAtADropHearsOfNoReconnecting,
                ADisposedClientStaysClosed,
                DisposeEndsEachTaskThoughAHandlerThrows,
                ANullTextCountsAsEmpty,
                AStepThatThrowsDoesNotHoldUpPlay,
                AnInputThatIsTooLargeIsNotSent,
                AHelloThatIsTooLargeEndsTheConnection,
                AChangeFromAStateOfAnotherSizeIsAFault,
                TlsIsNeverGivenUpForAPlainWebSocket,
                ACertificateMustBeForAServer,
                ACertificateMustBeForTheHost,
            };
            foreach (Action<Client, FakeTransport> test in tests)
            {
                Console.WriteLine(test.Method.Name);
                try
                {
                    var transport = new FakeTransport();
                    using var client = new Client(transport);
                    _ = client.ConnectAsync(new ClientOptions());
                    client.Poll();
                    test(client, transport);
                }
                catch (Exception error)
                {
                    Console.Error.WriteLine($"{test.Method.Name} has failed: {error}");
                    Environment.ExitCode = 1;
                }
            }
        }

        private static Reason? ReasonOf(Task task) => (task.Exception?.InnerException as RefusedException)?.Reason;

        private static void Welcome(Client client, FakeTransport server)
        {
            server.Give(PacketId.S_WELCOME, new S_WELCOME { PlayerId = 1, ResumeToken = "token" });
            client.Poll();
        }

        private static void ARequestWaitsForTheWelcomeAndIsAnsweredOnlyInPoll(Client client, FakeTransport server)
        {
            Task<Words> call = client.CallAsync(Desk.Echo, new Words());
            Task<Words> unreadable = client.CallAsync(Desk.Echo, new Words());
            Check(server.Count(PacketId.C_CALL) == 0, "a call waits");
            Welcome(client, server);
            server.Give(PacketId.S_REPLY, new S_REPLY { Request = 1, Body = new Words { Text = "hi" }.ToBytes() });
            server.Give(PacketId.S_REPLY, new S_REPLY { Request = 2, Body = new byte[] { 0xFF } });
            Check(server.Count(PacketId.C_CALL) == 2 && !call.IsCompleted, "they are sent with the welcome");
            client.Poll();
            Check(call.IsCompleted && call.Result.Text == "hi", "a call has its reply");
            Check(ReasonOf(unreadable) == Reason.BadRequest, "a reply that does not parse fails its call");
        }

        private static void ACallTimesOutOnceAndItsLateReplyIsDropped(Client client, FakeTransport server)
        {
            Welcome(client, server);
            Task call = client.CallAsync(Desk.Hold, new Nothing());
            for (; !call.IsCompleted && server.Now < 40; client.Poll())
            {
                server.Now += 1;
                server.Give(PacketId.S_PONG, new S_PONG());
            }
            Check(ReasonOf(call) == Reason.TimedOut && server.Now == 30, "it times out after 30 s");
            server.Give(PacketId.S_REPLY, new S_REPLY { Request = 1 });
            client.Poll();
            Check(client.PlayerId == 1, "the connection lasts");
        }

        private static void ADropFailsWhatWasSentAndKeepsWhatWaits(Client client, FakeTransport server)
        {
            Welcome(client, server);
            Task sent = client.JoinAsync("a");
            server.EndedBecause = "cut";
            client.Poll();
            Task waiting = client.JoinAsync("b");
            server.Now += 1;
            client.Poll();
            Check(ReasonOf(sent) == Reason.ConnectionLost, "what was sent fails");
            Check(server.Last(PacketId.C_HELLO, new C_HELLO()).Secret == "token", "it resumes");
            Welcome(client, server);
            Check(server.Count(PacketId.C_JOIN) == 2 && !waiting.IsCompleted, "each join has been sent once");
            client.Dispose();
            Check(ReasonOf(waiting) == Reason.ConnectionLost, "disposing ends the rest");
            Check(server.Count(PacketId.C_QUIT) == 1, "disposing tells the server");
        }

        private static void RequestsBeyondTheLimitsAreRefused(Client client, FakeTransport server)
        {
            Task large = client.CallAsync("a.B/C", new byte[65536]);
            Task[] many = Enumerable.Range(0, 257).Select(_ => (Task)client.ListRoomsAsync()).ToArray();
            client.Poll();
            Check(ReasonOf(large) == Reason.BadRequest, "a packet has a limit");
            Check(ReasonOf(many[256]) == Reason.Busy && !many[255].IsCompleted, "256 requests may wait");
            client.Disconnect();
            Task offline = client.JoinAsync("a");
            client.Poll();
            Check(many.All(task => task.IsFaulted), "nothing waits for ever");
            Check(ReasonOf(offline) == Reason.ConnectionLost, "a request needs a connection");
        }

        private static void AHandlerThatThrowsLosesNothing(Client client, FakeTransport server)
        {
            Welcome(client, server);
            var heard = new List<string>();
            client.ChatReceived += line =>
            {
                heard.Add(line.Text);
                if (line.Text == "a") client.Poll();
            };
            server.Give(PacketId.S_CHAT, new S_CHAT { Text = "a" });
            server.Give(PacketId.S_CHAT, new S_CHAT { Text = "b" });
            try
            {
                client.Poll();
            }
            catch (InvalidOperationException)
            {
                heard.Add("thrown");
            }
            client.Poll();
            Check(string.Join(" ", heard) == "a thrown b", "the next Poll goes on");
        }

        private static void AHandlerMayDisconnect(Client client, FakeTransport server)
        {
            int heard = 0;
            client.Welcomed += client.Disconnect;
            client.Disconnected += (_, _) => ++heard;
            client.ChatReceived += _ => ++heard;
            server.Give(PacketId.S_WELCOME, new S_WELCOME { PlayerId = 1 });
            server.Give(PacketId.S_CHAT, new S_CHAT());
            client.Poll();
            Check(heard == 0 && client.PlayerId == 0, "nothing follows");
        }

        private static void ASilentServerCountsAsLost(Client client, FakeTransport server)
        {
            bool isLost = false;
            client.Reconnecting += _ => isLost = true;
            Welcome(client, server);
            server.Now += 100;
            client.Poll();
            Check(!isLost, "a game's own pause is no silence");
            for (; !isLost && server.Now < 200; client.Poll()) server.Now += 1;
            Check(server.Now is > 110 and < 120, "it gives up after 15 s");
        }

        private static void AGamesPacketsGoBothWays(Client client, FakeTransport server)
        {
            var receiver = new Receiver();
            client.PacketReceived += (id, body) => Sample.SamplePackets.Dispatch(receiver, id, body);
            Welcome(client, server);
            Sample.SamplePackets.Send(client, new Sample.C_GIVE { Coins = -3 });
            server.Give((PacketId)Sample.SamplePackets.PKT_S_GIVEN, new Sample.S_GIVEN { Refusal = "no" });
            client.Poll();
            var given = server.Last((PacketId)Sample.SamplePackets.PKT_C_GIVE, new Sample.C_GIVE());
            Check(given.Coins == -3 && receiver.Heard == "no", "both arrive");
        }

        // A visit with every kind of state, in which a few bytes are changed at random. The client may give up, but
        // Poll must return.
        private static void DamagedPacketsNeverThrow(Client client, FakeTransport server)
        {
            var dice = new Random(1);
            (PacketId Id, byte[] Body)[] visit = Visit().Select(it => (it.Id, it.Message.ToBytes())).ToArray();
            int survived = 0;
            for (int round = 0; round < 3000; ++round)
            {
                _ = client.ConnectAsync(new ClientOptions());
                client.Steer(1, 0.3F);
                int victim = dice.Next(visit.Length);
                for (int index = 0; index < visit.Length; ++index)
                {
                    byte[] body = visit[index].Body.ToArray();
                    if (index == victim) body[dice.Next(body.Length)] = (byte)dice.Next(256);
                    server.Now += 0.05;
                    client.Poll();
                    server.Give(visit[index].Id, body);
                }
                client.Poll();
                foreach (Thing thing in client.World.Things)
                    _ = (client.PlacementOf(thing), thing.Get("Purse").Integer("gold"));
                survived += client.World.Tick == 3 ? 1 : 0;
            }
            Check(survived is > 300 and < 2700, "some damage is noticed and some is harmless");
        }

        private static IEnumerable<(PacketId Id, IMessage Message)> Visit()
        {
            static RecordType.Types.Field Number(string name, uint restOf = 0) =>
                new() { Name = name, Step = 1, RestOf = restOf };
            var kind = new RecordType.Types.Field { Name = "kind", Kind = RecordType.Types.Field.Types.Kind.Text };
            var purse = new RecordType
            {
                Name = "Purse",
                Fields = { Number("gold"), Number("low", 1), Number("high", 1) },
            };
            var placed = new RecordType
            {
                Name = "Object",
                Fields = { Number("x"), Number("y"), Number("rotation"), Number("height"), kind },
            };
            var hero = new Wire.Thing { Id = 1, Components = { 0 }, Numbers = { 1, 2, 3, 4 }, Texts = { "Hero" } };
            var character = new Character { Thing = 1, Speed = 500, Radius = 30, BlockedBy = 1 };
            var row = new S_ROWS.Types.Row { Numbers = { 1, 2, 3 } };
            var wall = new Wall { IsBox = true, X = 60, HalfX = 9, HalfY = 90, HeadingX = 1 };
            var change = new S_ROWS.Types.Change { Thing = 1, StartsEmpty = true, Rows = { row } };
            yield return (PacketId.S_SCHEMA, new S_SCHEMA
            {
                Components = { placed, purse },
                Events = { purse },
                Collections = { new Collection { Row = purse } },
            });
            yield return (PacketId.S_WELCOME, new S_WELCOME { PlayerId = 1 });
            yield return (PacketId.S_JOINED, new S_JOINED { Room = new Room(), TickPeriodNs = 50_000_000 });
            yield return (PacketId.S_WALLS, new S_WALLS { Skin = 1, Walls = { wall } });
            yield return (PacketId.S_GROUND, new S_GROUND
            {
                Clearance = 99,
                Floors = { -99, -99, 0, 999, 0, 9, 0, 999, 0 },
                Ledges = { 9, -9, 0, 9, 9, 0 },
            });
            yield return (PacketId.S_PACKED_SNAPSHOT,
                new S_PACKED_SNAPSHOT { Tick = 1, Things = { hero }, Entered = { 1 }, Character = character });
            yield return (PacketId.S_ROWS, new S_ROWS { Changes = { change } });
            yield return (PacketId.S_EVENT, new S_EVENT { Numbers = { 1, 2, 3 } });
            yield return (PacketId.S_SNAPSHOT,
                new S_SNAPSHOT { Tick = 2, Deltas = { 1, 3, 100, 1 }, OwnStep = new OwnStep { Height = 1 } });
            yield return (PacketId.S_PACKED_SNAPSHOT,
                new S_PACKED_SNAPSHOT { Tick = 3, Changes = new byte[] { 0xE1, 0x01 } });
        }

        private sealed class Receiver : Sample.SamplePackets.IReceiver
        {
            public string Heard { get; private set; } = "";

            public void On(Sample.S_GIVEN packet) => Heard = packet.Refusal;
        }
    }
}
