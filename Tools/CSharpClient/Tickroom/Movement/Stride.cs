using System;
using System.Numerics;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// One step of the player's character, as the server's Stride is. A step function changes the position and the
    /// height.
    /// </summary>
    public sealed class Stride
    {
        internal Stride()
        {
        }

        public Vector2 Position { get; set; }
        public float Height { get; set; }

        /// <summary>No longer than 1.</summary>
        public Vector2 Move { get; internal set; }
        public float AimDegrees { get; internal set; }
        public uint Buttons { get; internal set; }
        public float Seconds { get; internal set; }
        public float Speed => Character.Speed;
        public float Radius => Character.Radius;

        internal Character Character { get; set; } = new();
        internal Walls? Walls { get; set; }
        internal Ground? Ground { get; set; }

        internal Vector3 Spot
        {
            get => new(Position, Height);
            set
            {
                Position = Ground.Flat(value);
                Height = value.Z;
            }
        }

        /// <summary>The default step.</summary>
        public void Walk() => Slide(Move * (Speed * Seconds));

        /// <summary>
        /// Slides along the walls. On a level it also stays on the ground, and takes the ground's height.
        /// </summary>
        public void Slide(Vector2 displacement)
        {
            Vector2 reached = Walls?.MoveAndSlide(Position, Character, displacement) ?? Position + displacement;
            if (Ground?.HeightUnder(Spot) is { } height)
                Spot = Ground.Slide(new Vector3(Position, height), reached - Position);
            else
                Position = reached;
        }

        /// <summary>
        /// The height of the ground that the character stands on, or would land on. Null without a level.
        /// </summary>
        public float? GroundUnder() => Ground?.HeightUnder(Spot);
    }

    /// <summary>A game's step function, with the messages that it works on.</summary>
    internal sealed class GameStep
    {
        public GameStep(IMessage input, IMessage state, Action<Stride> run, Action fillInput)
        {
            Input = input;
            State = state;
            Run = run;
            FillInput = fillInput;
        }

        public IMessage Input { get; }
        public IMessage State { get; }
        public Action<Stride> Run { get; }
        public Action FillInput { get; }
    }
}
