using System;
using System.Numerics;
using Tickroom;

namespace Sample
{
    /// <summary>How a hero moves: the same as the server's GameServer/Game/Dash.h.</summary>
    internal static class Dash
    {
        private const uint DashSteps = 4;
        private const uint CooldownSteps = 30;
        private const float SpeedFactor = 3.5F;

        public static void WalkOrDash(Stride stride, DashInput input, DashState state)
        {
            if (state.CooldownSteps > 0)
            {
                --state.CooldownSteps;
            }
            else if (input.Dash)
            {
                float aim = stride.AimDegrees * MathF.PI / 180;
                Vector2 facing = new(MathF.Cos(aim), MathF.Sin(aim));
                Vector2 way = stride.Move == Vector2.Zero ? facing : Vector2.Normalize(stride.Move);
                state.WayX = way.X;
                state.WayY = way.Y;
                state.StepsLeft = DashSteps;
                state.CooldownSteps = CooldownSteps;
            }
            if (state.StepsLeft == 0)
            {
                stride.Walk();
                return;
            }
            stride.Slide(new Vector2(state.WayX, state.WayY) * (SpeedFactor * stride.Speed * stride.Seconds));
            if (--state.StepsLeft == 0) state.WayX = state.WayY = 0;
        }
    }
}
