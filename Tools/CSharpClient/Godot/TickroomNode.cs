// This file has not been compiled or run in Godot. All that it calls in the client has been.
#nullable enable

using Godot;
using Tickroom;

/// <summary>
/// Polls a client in each frame, and keeps a child for each thing in view. It is for Godot 4 with .NET.
/// </summary>
[GlobalClass]
public partial class TickroomNode : Node
{
    /// <summary>
    /// A thing of the kind Hero is shown by the scene Hero.tscn in this folder. Without a scene it gets no node.
    /// </summary>
    [Export(PropertyHint.Dir)]
    public string ScenesFolder { get; set; } = "res://things";

    /// <summary>For a Node3D. A Node2D takes each of the server's units as one pixel.</summary>
    [Export]
    public float ServerUnitsPerMetre { get; set; } = 100;

    public Client Client { get; } = new();

    /// <summary>The node that shows a thing, or null.</summary>
    public static Node? NodeOf(Thing? thing) => thing?.UserData is Node shown && IsInstanceValid(shown) ? shown : null;

    public override void _Ready()
    {
        // Before other nodes, so that a camera follows this frame's positions and not the last one's.
        ProcessPriority = -100;
        Client.ThingEntered += Spawn;
        Client.ThingLeft += thing => NodeOf(thing)?.QueueFree();
    }

    public override void _Process(double delta)
    {
        Client.Poll();
        for (int index = 0; index < Client.World.Things.Count; ++index) Place(Client.World.Things[index]);
    }

    public override void _Notification(int what)
    {
        if (what == NotificationPredelete) Client.Dispose();
    }

    private void Spawn(Thing thing)
    {
        // The kind comes from the server, and must not lead out of the folder.
        string path = $"{ScenesFolder}/{thing.Kind}.tscn";
        if (!thing.Kind.IsValidFileName() || !ResourceLoader.Exists(path)) return;
        Node shown = GD.Load<PackedScene>(path).Instantiate();
        thing.UserData = shown;
        AddChild(shown);
    }

    // In 3D, the server's x, y and height are Godot's x, z and y, and a node looks along its -z.
    private void Place(Thing thing)
    {
        Placement at = Client.PlacementOf(thing);
        if (NodeOf(thing) is Node2D flat)
        {
            flat.Position = new Vector2(at.X, at.Y);
            flat.RotationDegrees = at.RotationDegrees;
        }
        else if (NodeOf(thing) is Node3D solid)
        {
            solid.Position = new Vector3(at.X, at.Height, at.Y) / ServerUnitsPerMetre;
            solid.RotationDegrees = new Vector3(0, -at.RotationDegrees - 90, 0);
        }
    }
}
