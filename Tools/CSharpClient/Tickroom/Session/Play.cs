using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using System.Runtime.ExceptionServices;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>What happens in a room: snapshots come in, inputs go out, and things are placed between the two.</summary>
    internal sealed class Play
    {
        private readonly Link _link;
        private readonly Notices _notices;
        private readonly Action _tellSnapshot;
        private readonly InputHistory _inputs = new();
        private readonly Dictionary<string, GameStep> _steps = new();
        private double _arrivedAt;

        public Play(Link link, Notices notices, World world, RowsReader rows, Action tellSnapshot)
        {
            (_link, _notices, World, Rows, _tellSnapshot) = (link, notices, world, rows, tellSnapshot);
            Snapshots = new SnapshotReceiver(world, first => FinishSnapshot(first.OwnStep.Written));
            Interpolator = new Interpolator(link.Options, TickSeconds);
            Predictor = MakePredictor();
        }

        public World World { get; }
        public RowsReader Rows { get; }
        public SnapshotReceiver Snapshots { get; }
        public Steering Steering { get; } = new();
        public Interpolator Interpolator { get; private set; }
        public Predictor Predictor { get; private set; }
        public Room? Room { get; private set; }
        public double TickSeconds { get; private set; }
        public float ViewRadius { get; private set; }

        /// <summary>Of the newest snapshot whose ids can be relied on. One of which a part is lost may have an id's old owner.</summary>
        public uint TickForCalls => Snapshots.IsOnLane ? Snapshots.WholeTick : World.Tick;

        public void AddStep(GameStep step) => _steps[step.State.FullName] = step;

        public void OpenLane(Lane offer) => Snapshots.Lane ??= new ClientLane(_link.Transport, _inputs, offer, _link.Port);

        public void ForgetConnection()
        {
            ChangeRoom(null);
            Snapshots.Lane = null;
            _inputs.Restart();
        }

        /// <summary>Null for none.</summary>
        public void ChangeRoom(S_JOINED? joined)
        {
            if (joined is { TickPeriodNs: < 100_000 or > 60_000_000_000 } or { Room: null })
                throw new InvalidDataException("a room that cannot be");
            (Room, TickSeconds, ViewRadius) = (joined?.Room, (joined?.TickPeriodNs ?? 0) / 1e9, joined?.ViewRadius ?? 0);
            World.Clear();
            Rows.Clear();
            Snapshots.OnRoomChanged();
            _inputs.Acknowledge(uint.MaxValue);
            (Interpolator, Predictor) = (new Interpolator(_link.Options, TickSeconds), MakePredictor());
        }

        public void OnDatagram(ReadOnlySpan<byte> datagram, double arrivedAt)
        {
            _arrivedAt = arrivedAt;
            Snapshots.OnDatagram(datagram);
        }

        public void OnSessionSnapshot(ReadOnlySpan<byte> body, bool isPacked)
        {
            if (Room == null) throw new InvalidDataException("a snapshot outside a room");
            _arrivedAt = _link.HeardAt;
            if (isPacked)
            {
                Snapshots.OnSessionSnapshot(body);
                return;
            }
            S_SNAPSHOT snapshot = new S_SNAPSHOT().Parse(body);
            PlainReader.Apply(snapshot, World);
            FinishSnapshot(snapshot.OwnStep?.ToBytes());
        }

        public void SendDueInputs()
        {
            double now = _link.Now;
            if (World.Tick != 0) Interpolator.Advance(now);
            while (World.Tick != 0 && Steering.TakeTurn(now)) SendInput();
            if (World.Tick != 0) Predictor.Advance(now, Steering.ShareOfTick(now));
            if (Snapshots.Lane is { CarriesInputs: false }) SendInputsOnSession();
            Snapshots.Lane?.Tend();
        }

        // A height that no step changes is one that the server's scripts move, and is shown as another thing's is.
        public Placement PlacementOf(Thing thing)
        {
            Placement interpolated = Interpolator.PlacementOf(thing);
            if (thing != World.Own || !Predictor.IsSteering) return interpolated;
            Vector3 shown = Predictor.Shown;
            return new Placement(shown.X, shown.Y, Predictor.PredictsHeight ? shown.Z : interpolated.Height, Steering.AimDegrees);
        }

        private Predictor MakePredictor() => new(_steps, TickSeconds, _link.Options.SnapDistance,
            error => _notices.Add(ExceptionDispatchInfo.Capture(error).Throw));

        private void FinishSnapshot(ReadOnlySpan<byte> ownStep)
        {
            if (Interpolator.IsEmpty) Steering.Restart(_link.Now, TickSeconds);
            if (_link.Options.AdaptsToJitter) Steering.AdaptTiming(_arrivedAt, _link.RoundTrip);
            Snapshots.Lane?.NoteSnapshot(Snapshots.IsOnLane, TickSeconds);
            _inputs.Acknowledge(World.LastInput);
            Interpolator.Add(World, _arrivedAt);
            Predictor.NoteOwnStep(ownStep);
            Predictor.Reconcile(World, _inputs);
            _notices.Add(_tellSnapshot);
        }

        private void SendInput()
        {
            GameStep? step = Predictor.Step;
            step?.Input.Clear();
            step?.FillInput();
            // That function is the game's, and may have disconnected.
            if (World.Tick == 0) return;

            bool isOneTooMany = _inputs.IsFull;
            SentInput input = _inputs.Add();
            Steering.Fill(input.Fields, Interpolator.ShownTick);
            step?.Input.WriteTo(input.GameInput);
            input.Encode();
            if (Snapshots.Lane is { CarriesInputs: true } lane && !_inputs.IsFull) lane.Send();
            else SendInputsOnSession();
            Predictor.TakeStep(isOneTooMany ? null : input);
        }

        // With those that the lane may have lost. The server ignores what it has had.
        private void SendInputsOnSession()
        {
            for (int index = 0; index < _inputs.Count; ++index)
            {
                if (!_inputs[index].IsOnSession) _link.Send(PacketId.C_INPUT, _inputs[index].Packet.Written);
                _inputs[index].IsOnSession = true;
            }
        }
    }
}
