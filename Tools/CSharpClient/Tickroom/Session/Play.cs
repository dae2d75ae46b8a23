using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using System.Runtime.ExceptionServices;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// What happens in a room: snapshots come in, inputs go out, and things are placed between the two.
    /// </summary>
    internal sealed class Play
    {
        // A server closes the connection for more.
        private const int MostGameInputBytes = 256;

        private readonly Link _link;
        private readonly Notices _notices;
        private readonly Action _tellSnapshot;
        private readonly InputHistory _inputs = new();
        private readonly Dictionary<string, GameStep> _steps = new();
        private readonly WireWriter _gameInput = new();
        private double _arrivedAt;
        // Only the first, since each snapshot repeats a step that throws for every input that is pending.
        private ExceptionDispatchInfo? _gamesError;

        public Play(Link link, Notices notices, World world, RowsReader rows, Action tellSnapshot)
        {
            _link = link;
            _notices = notices;
            World = world;
            Rows = rows;
            _tellSnapshot = tellSnapshot;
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

        /// <summary>
        /// Of the newest snapshot whose ids can be relied on. One of which a part is lost may have an id's old owner.
        /// </summary>
        public uint TickForCalls => Snapshots.IsOnLane ? Snapshots.WholeTick : World.Tick;

        public void AddStep(GameStep step) => _steps[step.State.FullName] = step;

        public void OpenLane(Lane offer) =>
            Snapshots.Lane ??= new ClientLane(_link.Transport, _inputs, offer, _link.Port);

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
            Room = joined?.Room;
            TickSeconds = (joined?.TickPeriodNs ?? 0) / 1e9;
            ViewRadius = joined?.ViewRadius ?? 0;
            World.Clear();
            Rows.Clear();
            Snapshots.OnRoomChanged();
            _inputs.Acknowledge(uint.MaxValue);
            Interpolator = new Interpolator(_link.Options, TickSeconds);
            Predictor = MakePredictor();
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

        /// <summary>If the game's step, or its function that fills the input, has thrown since the last call.</summary>
        public void ThrowGamesError()
        {
            ExceptionDispatchInfo? error = _gamesError;
            _gamesError = null;
            error?.Throw();
        }

        // A height that no step changes is one that the server's scripts move, and is shown as another thing's is.
        public Placement PlacementOf(Thing thing)
        {
            Placement interpolated = Interpolator.PlacementOf(thing);
            if (thing != World.Own || !Predictor.IsSteering) return interpolated;
            Vector3 shown = Predictor.Shown;
            float height = Predictor.PredictsHeight ? shown.Z : interpolated.Height;
            return new Placement(shown.X, shown.Y, height, Steering.AimDegrees);
        }

        private Predictor MakePredictor() => new(_steps, TickSeconds, _link.Options.SnapDistance, NoteGamesError);

        private void NoteGamesError(Exception error) => _gamesError ??= ExceptionDispatchInfo.Capture(error);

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

        private bool TryMakeGameInput()
        {
            _gameInput.Clear();
            if (Predictor.Step is not { } step) return true;
            try
            {
                step.Input.Clear();
                step.FillInput();
                step.Input.WriteTo(_gameInput);
                if (_gameInput.Written.Length <= MostGameInputBytes) return true;
                throw new InvalidOperationException($"a game's input has at most {MostGameInputBytes} bytes");
            }
            catch (Exception error)
            {
                NoteGamesError(error);
                return false;
            }
        }

        private void SendInput()
        {
            // The game's function may have disconnected.
            if (!TryMakeGameInput() || World.Tick == 0) return;

            bool isOneTooMany = _inputs.IsFull;
            SentInput input = _inputs.Add();
            Steering.Fill(input.Fields, Interpolator.ShownTick);
            input.GameInput.Append(_gameInput.Written);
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
