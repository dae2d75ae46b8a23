using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Sample;
using Tickroom.Wire;
using static Tickroom.Tests.Program;

namespace Tickroom.Tests
{
    /// <summary>The C# client's driver, whose commands are in ../README.md.</summary>
    internal sealed class Driver
    {
        private readonly Client _client;
        private bool _wantsDash;
        private float _worstCorrection;

        private Driver(Client client)
        {
            _client = client;
            client.Welcomed += () => Print("welcome", client.Name);
            client.Reconnecting += _ => Print("reconnecting");
            client.Disconnected += (reason, _) => Print("disconnected", (int)reason);
            client.Joined += room => Print("joined", room.Id, room.Type);
            client.ThingEntered += thing => Print("entered", thing.Id, thing.Kind);
            client.ThingLeft += thing => Print("left", thing.Id);
            client.RowsChanged += (thing, name) => Print("rows", thing.Id, name);
            client.EventReceived += happened => Print("event", happened.Name, State.Events.Hit.Of(happened)?.Amount);
            client.ChatReceived += line => Print("chat", line.From, line.Text);
            client.PartyChanged += party => Print("party", party.Members.Count, party.InvitedBy.Count);
            client.SnapshotApplied += () => _worstCorrection = Math.Max(_worstCorrection, client.LastCorrection);
            client.Predict(new DashInput(), new DashState(), Dash.WalkOrDash, input =>
            {
                input.Dash = _wantsDash;
                _wantsDash = false;
            });
        }

        public static void Run()
        {
            var lines = new ConcurrentQueue<string>();
            Task reading = Task.Run(() =>
            {
                while (Console.ReadLine() is { } line) lines.Enqueue(line);
            });
            using var client = new Client();
            for (var driver = new Driver(client); !reading.IsCompleted; Thread.Sleep(4))
            {
                while (lines.TryDequeue(out string? line)) driver.Obey(line.Split(' '));
                client.Poll();
            }
        }

        private static void Print(params object?[] words) => Console.WriteLine(string.Join(" ", words));

        private static float Number(string word) => float.Parse(word, CultureInfo.InvariantCulture);

        private static void PrintValue(Record record, string field) =>
            Print("value", record.Number(field).ToString("R", CultureInfo.InvariantCulture), record.Integer(field),
                record.Text(field));

        private static async void Ask(Task request)
        {
            try
            {
                await request;
                if (request is Task<byte[]> call) Print("reply", ToHex(call.Result));
            }
            catch (RefusedException refusal)
            {
                Print("refused", (int)refusal.Reason, refusal.Message);
            }
        }

        private void Obey(string[] words)
        {
            Thing? thing = words.Length > 1 && uint.TryParse(words[1], out uint id) ? _client.World.Find(id) : null;
            switch (words[0])
            {
                case "connect": Connect(words[1], (int)Number(words[2]), words[3], words.ElementAtOrDefault(4)); break;
                case "join": Ask(_client.JoinAsync(words[1])); break;
                case "join-id": Ask(_client.JoinByIdAsync(words[1])); break;
                case "steer": _client.Steer(Number(words[1]), Number(words[2])); break;
                case "dash": _wantsDash = true; break;
                case "call": Ask(_client.CallAsync(words[1], FromHex(words[2]))); break;
                case "say": _client.Say(words[1]); break;
                case "invite": Ask(_client.ChangePartyAsync(C_PARTY.Types.Action.Invite, words[1])); break;
                case "read": PrintValue(thing?.Get(words[2]) ?? default, words[3]); break;
                case "row":
                    Record? row = thing?.Rows(words[2]).ElementAtOrDefault((int)Number(words[3])).Fields;
                    PrintValue(row ?? default, words[4]);
                    break;
                case "place":
                    if (thing == null) Print("place", "none");
                    else Print("place", _client.PlacementOf(thing).X, _client.PlacementOf(thing).Y);
                    break;
                case "typed":
                    Print("typed", State.Mana.Of(thing!) == null ? 0 : 1,
                        State.Fame.Of(thing!)?.Rank, State.Fame.Of(thing!)?.Points,
                        State.Purse.Of(thing!)?.Gold, State.Stacks.Of(thing!).ElementAtOrDefault(1).Count,
                        State.Tallies.Of(thing!).GetValueOrDefault("wins").Value,
                        State.Notes.Of(thing!).GetValueOrDefault(7).Value);
                    break;
                default:
                    World world = _client.World;
                    Print("status", world.Tick, world.Own?.Id ?? 0, _client.IsOnUdp ? 1 : 0, _worstCorrection);
                    _worstCorrection = 0;
                    break;
            }
        }

        private void Connect(string how, int port, string name, string? authorityFile)
        {
            string host = authorityFile == null ? "127.0.0.1" : "localhost";
            _ = _client.ConnectAsync(new ClientOptions
            {
                Host = host,
                Port = port,
                Url = how == "ws" ? $"{(authorityFile == null ? "ws" : "wss")}://{host}:{port}/" : "",
                UseUdp = how == "udp",
                UseTls = authorityFile != null,
                TlsAuthorities = authorityFile == null ? "" : File.ReadAllText(authorityFile),
                Login = new Login(name),
            });
        }
    }
}
