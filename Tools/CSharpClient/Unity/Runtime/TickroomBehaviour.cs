// This file has not been compiled or run in Unity. All that it calls in the client has been.

using System;
using UnityEngine;

namespace Tickroom.Unity
{
    /// <summary>Polls a client in each frame, and keeps a game object for each thing in view.</summary>
    [DefaultExecutionOrder(-100)]
    public sealed class TickroomBehaviour : MonoBehaviour
    {
        [Tooltip("A thing of any other kind gets no object.")]
        public PrefabOfKind[] Prefabs = Array.Empty<PrefabOfKind>();

        [Tooltip("The sample game counts in centimetres.")]
        public float ServerUnitsPerMetre = 100;

        public Client Client { get; } = new();

        /// <summary>The object that shows a thing, or null.</summary>
        public static GameObject? ObjectOf(Thing? thing) =>
            thing?.UserData is GameObject shown && shown != null ? shown : null;

        /// <summary>With a direction on Unity's ground plane, and a yaw as in Transform.eulerAngles.y.</summary>
        public void Steer(Vector3 move, float yawDegrees, uint buttons = 0) =>
            Client.Steer(move.x, move.z, 90 - yawDegrees, buttons);

        private void Awake()
        {
            Client.ThingEntered += Spawn;
            Client.ThingLeft += thing => Destroy(ObjectOf(thing));
        }

        private void Update()
        {
            Client.Poll();
            for (int index = 0; index < Client.World.Things.Count; ++index) Place(Client.World.Things[index]);
        }

        private void OnDestroy() => Client.Dispose();

        private void Spawn(Thing thing)
        {
            PrefabOfKind? found = Array.Find(Prefabs, it => it.Kind == thing.Kind && it.Prefab != null);
            if (found != null) thing.UserData = Instantiate(found.Prefab, transform);
        }

        // The server's x, y and height are Unity's x, z and y, as in a level that was baked with Unity's axes.
        private void Place(Thing thing)
        {
            if (ObjectOf(thing) is not { } shown) return;
            Placement at = Client.PlacementOf(thing);
            shown.transform.localPosition = new Vector3(at.X, at.Height, at.Y) / ServerUnitsPerMetre;
            shown.transform.localRotation = Quaternion.Euler(0, 90 - at.RotationDegrees, 0);
        }

        [Serializable]
        public sealed class PrefabOfKind
        {
            public string Kind = "";
            public GameObject? Prefab;
        }
    }
}
