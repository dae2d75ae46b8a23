using System;
using System.Diagnostics;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;
using Sample;
using Tickroom.Wire;
using Web;
using static Tickroom.Tests.Program;

namespace Tickroom.Tests
{
    // What the client does about a game's ordinary mistakes, and about a server's.
    internal static partial class RequestTests
    {
        private static bool Throws<TException>(Action action) where TException : Exception
        {
            try
            {
                action();
                return false;
            }
            catch (TException)
            {
                return true;
            }
        }

        // Up to the first snapshot, which has the player's hero. The room's step function is the sample's dash.
        private static void EnterRoom(Client client, FakeTransport server)
        {
            foreach ((PacketId id, IMessage packet) in Visit().Take(6))
            {
                if (packet is S_PACKED_SNAPSHOT first) first.OwnStep = new OwnStep { Function = "sample.DashState" };
                server.Give(id, packet);
            }
            client.Poll();
        }

        private static void AGameThatRetriesAtOnceCannotKeepPollForEver(Client client, FakeTransport server)
        {
            int tries = 0;
            client.Refused += _ =>
            {
                if (++tries < 100) client.Say("again");
            };
            client.Disconnect();
            client.Say("first");
            client.Poll();
            client.Poll();
            Check(tries == 2, "each Poll refuses once");
            tries = 100;
        }

        private static void AGameThatGivesUpAtADropHearsOfNoReconnecting(Client client, FakeTransport server)
        {
            bool isReconnecting = false;
            client.Reconnecting += _ => isReconnecting = true;
            EnterRoom(client, server);
            client.ThingLeft += _ => client.Disconnect();
            server.EndedBecause = "cut";
            client.Poll();
            Check(!isReconnecting, "it promises no welcome that cannot come");
        }

        private static void ADisposedClientStaysClosed(Client client, FakeTransport server)
        {
            client.Dispose();
            client.Dispose();
            client.Disconnect();
            client.Poll();
            Check(Throws<ObjectDisposedException>(() => client.ConnectAsync(new ClientOptions())), "it stays closed");
            Check(Throws<ObjectDisposedException>(() => client.JoinAsync("a")), "it makes no task that cannot end");
            Check(server.Disposals == 1, "it disposes of its transport once");
        }

        private static void DisposeEndsEachTaskThoughAHandlerThrows(Client client, FakeTransport server)
        {
            EnterRoom(client, server);
            Task call = client.CallAsync(Desk.Hold, new Nothing());
            client.ThingLeft += _ => throw new FormatException();
            Check(Throws<FormatException>(client.Dispose), "the game hears of its exception");
            Check(ReasonOf(call) == Reason.ConnectionLost, "the task has ended");
        }

        private static void ANullTextCountsAsEmpty(Client client, FakeTransport server)
        {
            _ = client.ConnectAsync(new ClientOptions
            {
                Host = null!,
                Url = null!,
                TlsAuthorities = null!,
                GameVersion = null!,
                Login = new Login(null!, null!, null!, null!),
            });
            client.Poll();
            Check(server.Count(PacketId.C_HELLO) == 2, "it says hello");
            Welcome(client, server);
            client.Say(null!, to: null!);
            Task[] open =
            {
                client.JoinAsync((string)null!),
                client.JoinByIdAsync(null!),
                client.ListRoomsAsync(null!),
                client.CallAsync(null!, (byte[])null!),
                client.ChangePartyAsync(C_PARTY.Types.Action.Leave, null!),
                client.ManageCharactersAsync(C_CHARACTERS.Types.Action.List, null!),
                client.ChangePasswordAsync(null!, null!),
            };
            client.Poll();
            Check(server.Count(PacketId.C_CHAT) == 1 && !open.Any(task => task.IsCompleted), "the server decides");
        }

        // Each snapshot repeats the step for every input that it has not acknowledged, which here is all of them.
        private static void AStepThatThrowsDoesNotHoldUpPlay(Client client, FakeTransport server)
        {
            EnterRoom(client, server);
            client.Predict(new DashInput(), new DashState(), (_, _, _) => throw new FormatException(), _ => { });
            for (uint tick = 2; tick < 20; ++tick)
            {
                server.Now += 0.0501;
                server.Give(PacketId.S_PACKED_SNAPSHOT, new S_PACKED_SNAPSHOT { Tick = tick });
                Check(Throws<FormatException>(client.Poll), "the game hears of its exception");
                Check(client.World.Tick == tick && server.Count(PacketId.C_INPUT) == tick, "play goes on");
            }
        }

        private static void AnInputThatIsTooLargeIsNotSent(Client client, FakeTransport server)
        {
            EnterRoom(client, server);
            string text = "";
            client.Predict(new Words(), new DashState(), (stride, _, _) => stride.Walk(), input => input.Text = text);
            // A text takes three bytes more than its letters.
            foreach (int letters in new[] { 70_000, 254, 253 })
            {
                text = new string('a', letters);
                server.Now += 0.0501;
                Check(Throws<InvalidOperationException>(client.Poll) == letters > 253, "the limit is 256 bytes");
            }
            C_INPUT last = server.Last(PacketId.C_INPUT, new C_INPUT());
            Check(last.Sequence == 2 && last.GameInput.Length == 256, "only the one that fits is sent");
        }

        private static void AHelloThatIsTooLargeEndsTheConnection(Client client, FakeTransport server)
        {
            Task connecting = client.ConnectAsync(new ClientOptions { GameVersion = new string('1', 100) });
            client.Poll();
            server.Give(PacketId.S_REDIRECT, new S_REDIRECT { Server = new(), Ticket = new string('a', 65_500) });
            client.Poll();
            Check(ReasonOf(connecting) == Reason.BadRequest, "the connect fails");
        }

        private static void AChangeFromAStateOfAnotherSizeIsAFault(Client client, FakeTransport server)
        {
            EnterRoom(client, server);
            var grown = new Wire.Thing { Id = 1, Components = { 0, 1 }, Texts = { "Hero" } };
            grown.Numbers.AddRange(new int[7]);
            server.Give(PacketId.S_SNAPSHOT, new S_SNAPSHOT { Tick = 2, Things = { grown } });
            server.Give(PacketId.S_PACKED_SNAPSHOT, new S_PACKED_SNAPSHOT { Tick = 3, Changes = new byte[] { 0x21 } });
            client.Poll();
            Check(client.PlayerId == 0, "it gives up");
        }

        // On real sockets. The server is one that a redirect or a welcome may name.
        private static void TlsIsNeverGivenUpForAPlainWebSocket(Client client, FakeTransport server)
        {
            var listener = new TcpListener(IPAddress.Loopback, 0);
            listener.Start();
            var plain = new Server { Url = $"ws://{listener.LocalEndpoint}/" };
            var secure = new ClientOptions[]
            {
                new() { Url = plain.Url, UseTls = true },
                new() { Url = $"WSS://{listener.LocalEndpoint}/" },
            };
            foreach (ClientOptions options in secure)
            {
                using var transport = new SocketTransport();
                transport.Open(plain, options);
                for (var watch = Stopwatch.StartNew(); transport.EndedBecause == null; Thread.Sleep(2))
                    Check(!listener.Pending() && watch.Elapsed.TotalSeconds < 30, "it does not connect");
            }
            listener.Stop();
        }
    }
}
