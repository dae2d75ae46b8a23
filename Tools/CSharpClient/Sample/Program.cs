// Sample [PORT [NAME]]: plays the sample game from a console. Its hero paces up and down the town and dashes at each
// turn. It prints the chat, and says each line that you type. It leaves at the end of its input.

using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.Threading;
using System.Threading.Tasks;
using Sample;
using Tickroom;

using var client = new Client();
bool isOver = false;
client.Joined += room => Console.WriteLine($"{client.Name} is in the {room.Type}");
client.Reconnecting += why => Console.WriteLine($"reconnecting: {why}");
client.ChatReceived += line => Console.WriteLine($"{line.From}: {line.Text}");
client.ThingEntered += thing =>
{
    if (thing.Get("Avatar") is { Exists: true } avatar) Console.WriteLine($"sees {avatar.Text("name")}");
};
client.Disconnected += (_, why) =>
{
    Console.WriteLine($"disconnected: {why}");
    isOver = true;
    Environment.ExitCode = 1;
};

bool wantsDash = false;
client.Predict(new DashInput(), new DashState(), Dash.WalkOrDash, input =>
{
    input.Dash = wantsDash;
    wantsDash = false;
});

// The join waits for the welcome by itself, and Disconnected tells of a failure.
_ = client.ConnectAsync(new ClientOptions
{
    Port = args.Length > 0 ? int.Parse(args[0], CultureInfo.InvariantCulture) : 7777,
    Login = new Login(args.Length > 1 ? args[1] : "Sharp"),
});
_ = client.JoinAsync("town");

var typed = new ConcurrentQueue<string>();
Task reading = Task.Run(() =>
{
    while (Console.ReadLine() is { } line) typed.Enqueue(line);
});

for (int frame = 0; !isOver && !(reading.IsCompleted && typed.IsEmpty); ++frame)
{
    const int FramesForALength = 100;
    if (client.Room != null && typed.TryDequeue(out string? line)) client.Say(line);
    wantsDash |= frame % FramesForALength == 0;
    client.Steer(frame / FramesForALength % 2 == 0 ? 1 : -1, 0);
    client.Poll();
    Thread.Sleep(16);
}
