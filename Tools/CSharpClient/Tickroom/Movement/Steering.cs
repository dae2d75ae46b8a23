using System;
using System.Numerics;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>
    /// What the player is doing, in the units of C_INPUT, and the moment within a tick at which to send it.
    /// </summary>
    internal sealed class Steering
    {
        public const float FullMove = 1000;
        public const float AimPerDegree = 100;

        // After a longer frame the rest are not sent: the server would not apply them.
        private const int MostInputsAtOnce = 8;
        // For what a round trip leaves out, such as the time that the tick itself takes.
        private const double LeastMarginTicks = 0.2;
        private const double MarginsInJitter = 3;
        private const double Smoothing = 0.1;
        // A step may be longer or shorter than a tick by half of this, which nobody sees.
        private const double CorrectionShare = 0.05;

        private Vector2 _move;
        private uint _aim;
        private uint _buttons;
        private uint _tappedButtons;

        private double _tickSeconds;
        private double _nextInputAt;
        private double? _sentAt;
        // These are shares of a tick.
        private double? _usualLead;
        private double _jitter;

        public float AimDegrees => _aim / AimPerDegree;

        public void Set(Vector2 move, float aimDegrees, uint buttons)
        {
            _move = float.IsFinite(move.Length()) ? move / Math.Max(move.Length(), 1) : Vector2.Zero;
            if (float.IsFinite(aimDegrees))
                _aim = (uint)Round((aimDegrees % 360 + 360) * AimPerDegree) % (uint)(360 * AimPerDegree);
            _buttons = buttons;
            _tappedButtons |= buttons;
        }

        /// <summary>At a room's first snapshot.</summary>
        public void Restart(double now, double tickSeconds)
        {
            _nextInputAt = now;
            _tickSeconds = tickSeconds;
            _sentAt = null;
            _usualLead = null;
            _jitter = 0;
        }

        /// <summary>True if an input is due, which the caller then sends.</summary>
        public bool TakeTurn(double now)
        {
            _nextInputAt = Math.Max(_nextInputAt, now - (MostInputsAtOnce - 1) * _tickSeconds);
            if (_nextInputAt > now) return false;
            _nextInputAt += _tickSeconds;
            _sentAt = now;
            return true;
        }

        /// <summary>How much of the last input's tick has passed.</summary>
        public double ShareOfTick(double now) => 1 - (_nextInputAt - now) / _tickSeconds;

        public void Fill(C_INPUT input, double shownTick)
        {
            input.MoveX = Round(_move.X * FullMove);
            input.MoveY = Round(_move.Y * FullMove);
            input.Aim = _aim;
            input.Buttons = _buttons | _tappedButtons;
            _tappedButtons = 0;
            input.ViewTick = (uint)shownTick;
            input.ViewFraction = (uint)(shownTick % 1 * 256);
        }

        /// <summary>
        /// Inputs should reach the server before its tick, by a margin that covers the jitter. A snapshot leaves the
        /// server at its tick, so its arrival tells how early the last input was.
        /// </summary>
        public void AdaptTiming(double arrivedAt, double roundTrip)
        {
            if (roundTrip == 0 || _sentAt is not { } sentAt) return;
            double lead = (arrivedAt - sentAt - roundTrip) / _tickSeconds;
            double surprise = Math.IEEERemainder(lead - (_usualLead ?? lead), 1);
            _jitter += (Math.Abs(surprise) - _jitter) * Smoothing;

            double margin = Math.Min(LeastMarginTicks + MarginsInJitter * _jitter, 0.5);
            double delay = Math.IEEERemainder(lead - margin, 1) * CorrectionShare;
            _usualLead = (_usualLead ?? lead) + surprise * Smoothing - delay;
            _nextInputAt += delay * _tickSeconds;
        }

        private static int Round(float value) => (int)Math.Round(value, MidpointRounding.AwayFromZero);
    }
}
