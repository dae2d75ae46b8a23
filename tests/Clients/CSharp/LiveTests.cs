using System;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Sample;
using Tickroom.Wire;
using static Tickroom.Tests.Program;

namespace Tickroom.Tests
{
    /// <summary>What only this client needs shown against a real server.</summary>
    internal sealed class LiveTests
    {
        private readonly Client _client;
        private readonly int _port;

        private LiveTests(Client client, int port)
        {
            _client = client;
            _port = port;
        }

        public static void Run(string name, int port)
        {
            using var client = new Client();
            var tests = new LiveTests(client, port);
            if (name == "accounts") tests.Accounts();
            else if (name == "level") tests.Level();
            else tests.Allocations(name == "allocations-udp");
        }

        private void Until(Func<bool> condition, string what)
        {
            for (var watch = Stopwatch.StartNew(); !condition(); Thread.Sleep(2))
            {
                Check(watch.Elapsed.TotalSeconds < 60, what);
                _client.Poll();
            }
        }

        private T Finish<T>(T task) where T : Task
        {
            Until(() => task.IsCompleted, "a task ends");
            task.GetAwaiter().GetResult();
            return task;
        }

        private void Enter(string type, bool usesUdp = true)
        {
            Finish(_client.ConnectAsync(new ClientOptions { Port = _port, UseUdp = usesUdp }));
            Finish(_client.JoinAsync(type));
            Until(() => _client.World.Own != null && _client.IsOnUdp == usesUdp, "play begins");
        }

        private void Accounts()
        {
            Enter("vault");
            Check(Finish(_client.ListRoomsAsync("vault")).Result.Single().Id == _client.Room?.Id, "its room is listed");
            Finish(_client.BecomeAccountAsync(new Login("Mina", "register", "first password")));
            Finish(_client.ChangePasswordAsync("first password", "second password"));
            var characters = Finish(_client.ManageCharactersAsync(C_CHARACTERS.Types.Action.Create, "Alt")).Result;
            Check(characters.Count == 2, "it has two characters");
            var login = new Login("Mina", "password", "second password", "Alt");
            Finish(_client.ConnectAsync(new ClientOptions { Port = _port, Login = login }));
            Until(() => _client.RoundTrip > TimeSpan.Zero, "a pong comes");
            Check(_client.Name == "Alt", "it plays the other");
            Check(Math.Abs((_client.ServerTime - DateTime.UtcNow).TotalSeconds) < 30, "it knows the server's time");
        }

        // Up the ramp of tests/GameServer/Navigation/fixtures/two-storeys.obj, and into a corner.
        private void Level()
        {
            Enter("storeys");
            int snapshots = 0;
            int corrected = 0;
            _client.SnapshotApplied += () =>
            {
                ++snapshots;
                if (_client.LastCorrection > 0.5) ++corrected;
            };
            _client.Steer(1, 0);
            Until(() => _client.PlacementOf(_client.World.Own!).Height > 100, "it climbs the ramp");
            _client.Steer(0.6F, 0.8F);
            int before = snapshots;
            Until(() => snapshots > before + 40, "it walks along the ledges");
            Check(corrected <= snapshots / 10, $"it predicts them, with {corrected} of {snapshots} corrected");
        }

        // The hero runs, stands and dashes among others. Lists grow at first, so it looks for a stretch in which they
        // have stopped.
        private void Allocations(bool usesUdp)
        {
            const int Snapshots = 40;
            int seen = 0;
            bool isSteady = true;
            float sum = 0;
            _client.SnapshotApplied += () => ++seen;
            _client.ThingEntered += _ => isSteady = false;
            _client.ThingLeft += _ => isSteady = false;
            _client.Predict(new DashInput(), new DashState(), Dash.WalkOrDash, input => input.Dash = true);
            Enter("town", usesUdp);
            long allocated = -1;
            for (int attempt = 0; attempt < 10 && allocated != 0; ++attempt)
            {
                allocated = 0;
                for (int first = seen, frames = 0; seen < first + Snapshots; ++frames, Thread.Sleep(2))
                {
                    Check(frames < 30_000, "snapshots come");
                    long before = GC.GetAllocatedBytesForCurrentThread();
                    isSteady = true;
                    _client.Steer(seen / 6 % 3 - 1, 0);
                    _client.Poll();
                    for (int index = 0; index < _client.World.Things.Count; ++index)
                        sum += _client.PlacementOf(_client.World.Things[index]).X;
                    sum += State.Object.Of(_client.World.Own!)?.Kind.Length ?? 0;
                    if (isSteady) allocated += GC.GetAllocatedBytesForCurrentThread() - before;
                }
                int things = _client.World.Things.Count;
                Console.WriteLine($"{allocated} bytes in {Snapshots} snapshots of {things} things, up to {sum}");
            }
        }
    }
}
