using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// Moves the player's own character at once, in one room. Each snapshot puts it where the server has it and repeats
    /// the inputs that the server has yet to apply; any difference fades out of the picture. In a Vector3 here, Z is
    /// the height.
    /// </summary>
    internal sealed class Predictor
    {
        private const double ErrorHalfLifeSeconds = 0.08;
        private const int MostListEntries = 1 << 24;
        private const uint FunctionTag = (1 << 3) | 2;
        private const uint HeightTag = (2 << 3) | 5;
        private const uint StateTag = (3 << 3) | 2;

        private readonly Dictionary<string, GameStep> _steps;
        private readonly float _snapDistance;
        private readonly Action<Exception> _onStepFailed;
        private readonly Stride _stride = new();
        private readonly List<Wall> _arrivingWalls = new();
        private S_GROUND? _arrivingGround;

        // As the server last had them.
        private string _function = "";
        private float _height;
        private readonly WireWriter _state = new();

        // After the last input, and before it.
        private Vector3 _spot;
        private Vector3 _previous;
        // What is added to the picture, so that a correction is no jump.
        private Vector3 _error;
        private bool _wasSteering;
        private float _share;
        private double _advancedAt;

        /// <summary>In a room whose function is not among the steps, it predicts plain walking.</summary>
        public Predictor(
            Dictionary<string, GameStep> steps, double tickSeconds, float snapDistance, Action<Exception> onStepFailed)
        {
            _steps = steps;
            _stride.Seconds = (float)tickSeconds;
            _snapDistance = snapDistance;
            _onStepFailed = onStepFailed;
        }

        public bool IsSteering => _stride.Walls != null && _stride.Speed != 0 && _arrivingGround == null;

        /// <summary>False in a room in which characters only walk on flat ground.</summary>
        public bool PredictsHeight { get; private set; }

        public float LastCorrection { get; private set; }

        public Vector3 Shown => Vector3.Lerp(_previous, _spot, _share) + _error;

        public GameStep? Step => _steps.GetValueOrDefault(_function);

        public void AddWalls(S_WALLS part)
        {
            _arrivingWalls.AddRange(part.Walls);
            if (_arrivingWalls.Count > MostListEntries) throw new InvalidDataException("a list of walls without end");
            if (part.More) return;
            _stride.Walls = new Walls(_arrivingWalls, part.Skin);
            _arrivingWalls.Clear();
        }

        public void AddGround(S_GROUND part)
        {
            _arrivingGround ??= new S_GROUND { Clearance = part.Clearance };
            _arrivingGround.Floors.AddRange(part.Floors);
            _arrivingGround.Ledges.AddRange(part.Ledges);
            if (_arrivingGround.Floors.Count + _arrivingGround.Ledges.Count > 4 * MostListEntries)
                throw new InvalidDataException("ground without end");
            if (part.More) return;
            _stride.Ground = new Ground(_arrivingGround);
            _arrivingGround = null;
        }

        /// <summary>The bytes are an OwnStep, which is read by hand so that its state needs no new array.</summary>
        public void NoteOwnStep(ReadOnlySpan<byte> news)
        {
            for (var reader = new WireReader(news); !reader.IsAtEnd; PredictsHeight = true)
            {
                uint tag = reader.ReadTag();
                if (tag == FunctionTag) _function = reader.ReadString();
                else if (tag == HeightTag) _height = reader.ReadFloat();
                else if (tag == StateTag) _state.Replace(reader.ReadSpan());
                else reader.Skip(tag);
            }
        }

        /// <summary>Null for an input that is one too many to repeat: the character then stands and waits.</summary>
        public void TakeStep(SentInput? input)
        {
            _previous = _spot;
            if (input != null) Apply(input);
        }

        public void Reconcile(World world, InputHistory pending)
        {
            Vector3 predicted = _spot;
            _stride.Character = world.Character;
            _spot = new Vector3(world.OwnX, world.OwnY, _height);
            Step?.State.Parse(_state.Written);
            for (int index = 0; index < pending.Count; ++index) Apply(pending[index]);

            Vector3 correction = _spot - predicted;
            Vector3 error = _error - correction;
            bool glides = _wasSteering && error.Length() <= _snapDistance;
            LastCorrection = _wasSteering ? correction.Length() : 0;
            (_previous, _error) = glides ? (_previous + correction, error) : (_spot, Vector3.Zero);
            _wasSteering = IsSteering;
        }

        /// <summary>The share is how much of the last input's tick has passed.</summary>
        public void Advance(double now, double share)
        {
            _error *= (float)Math.Pow(2, (_advancedAt - now) / ErrorHalfLifeSeconds);
            _advancedAt = now;
            _share = (float)share;
        }

        // A step that throws moves nothing on the server either.
        private void Apply(SentInput input)
        {
            if (!IsSteering) return;
            Vector2 move = new Vector2(input.Fields.MoveX, input.Fields.MoveY) / Steering.FullMove;
            _stride.Move = move / Math.Max(move.Length(), 1);
            _stride.Spot = _spot;
            _stride.AimDegrees = input.Fields.Aim / Steering.AimPerDegree;
            _stride.Buttons = input.Fields.Buttons;
            try
            {
                Step?.Input.Parse(input.GameInput.Written);
                if (Step is { } step) step.Run(_stride);
                else _stride.Walk();
                _spot = _stride.Spot;
            }
            catch (Exception error)
            {
                _onStepFailed(error);
            }
        }
    }
}
