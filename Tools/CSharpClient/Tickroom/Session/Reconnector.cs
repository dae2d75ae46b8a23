using System;
using System.Collections.Generic;
using System.Linq;
using Tickroom.Wire;

namespace Tickroom
{
    /// <summary>Where a client connects next, when, and how it logs in there.</summary>
    internal sealed class Attempt
    {
        public Attempt(Server server, Login login, double at, bool isWelcomeQuiet = false)
        {
            Server = server;
            Login = login;
            At = at;
            IsWelcomeQuiet = isWelcomeQuiet;
        }

        public Server Server { get; }
        public Login Login { get; }
        public double At { get; }

        /// <summary>The player is only changing servers, so the game need not hear of the welcome.</summary>
        public bool IsWelcomeQuiet { get; }
    }

    /// <summary>Decides on the attempts after a redirect or a lost connection. It has no socket and no clock.</summary>
    internal sealed class Reconnector
    {
        private const double FirstBackoff = 0.1;
        private const double LongestBackoff = 2;
        private const int MostRedirectsInARow = 8;
        private const int TokensOfAGuest = 8;

        private readonly Server _first;
        private readonly double _resumeTimeout;
        private readonly Random _dice = new();
        private Server _last;
        private List<Server> _knownServers = new();
        private int _nextServer = 1;
        // The server of the last welcome, until it has been asked about a token that another has denied.
        private Server? _home;
        // Newest first. A server that crashes just after a welcome may not have stored its token, so a guest keeps a
        // few.
        private List<string> _tokens = new();
        // Which of them to try. Past the last, an account logs in again.
        private int _tokenInUse;
        private bool _isWelcomeQuiet;
        private int _redirectsInARow;
        private double? _lostAt;
        private double _backoff;

        public Reconnector(Server server, Login login, double resumeTimeout)
        {
            _first = server;
            _last = server;
            Login = login;
            _resumeTimeout = resumeTimeout;
        }

        public Login Login { get; private set; }

        /// <summary>Whether a connection has been lost since the last welcome.</summary>
        public bool IsResuming => _lostAt != null;

        public void OnWelcome(S_WELCOME welcome)
        {
            _tokens = _tokens.Prepend(welcome.ResumeToken).Take(Login.IsGuest ? TokensOfAGuest : 1).ToList();
            _knownServers = welcome.Servers;
            _home = _last;
            Login = Login.Again();
            _tokenInUse = 0;
            _isWelcomeQuiet = true;
            _redirectsInARow = 0;
            _lostAt = null;
        }

        /// <summary>The server has stored the change, so the tokens from before it are of no more use.</summary>
        public void ChangeLogin(Login login)
        {
            Login = login.Again();
            _tokens = _tokens.Take(1).ToList();
        }

        /// <summary>Null if the servers keep sending the client on.</summary>
        public Attempt? OnRedirect(S_REDIRECT redirect, double now)
        {
            if (++_redirectsInARow > MostRedirectsInARow || redirect.Server == null) return null;
            _last = redirect.Server;
            return new Attempt(_last, new Login(method: "ticket", secret: redirect.Ticket), now, _isWelcomeQuiet);
        }

        /// <summary>Null if the client should give up.</summary>
        public Attempt? OnLoss(Reason reason, double now)
        {
            bool mayPass = reason is Reason.ConnectionLost or Reason.Shutdown or Reason.Busy;
            if (_tokens.Count == 0 || now - (_lostAt ?? now) >= _resumeTimeout) return null;
            if (!mayPass && !(reason == Reason.Denied && FindAnotherWayIn())) return null;

            _isWelcomeQuiet = false;
            _redirectsInARow = 0;
            if (mayPass) _last = NextServer();
            _backoff = IsResuming && mayPass ? Math.Min(2 * _backoff, LongestBackoff) : FirstBackoff;
            _lostAt ??= now;
            bool hasToken = _tokenInUse < _tokens.Count;
            Login login = hasToken ? new Login(method: "resume", secret: _tokens[_tokenInUse]) : Login;
            // At random, so that a server's clients do not all come back at one moment.
            return new Attempt(_last, login, now + _backoff * (1 + _dice.NextDouble()) / 2);
        }

        private static bool IsSame(Server a, Server b) =>
            a.Url != "" && b.Url != "" ? a.Url == b.Url : a.Host == b.Host && a.Port == b.Port;

        // After a denial. The server that has denied is alive, so the next credential goes to it too.
        private bool FindAnotherWayIn()
        {
            Server? home = _home;
            _home = null;
            // Until a new guest's server has stored them, no other server knows of them.
            if (Login.IsGuest && home != null && !IsSame(home, _last))
            {
                _last = home;
                return true;
            }
            // An account can come back without a token. A guest would be somebody else.
            return ++_tokenInUse < _tokens.Count + (Login.IsGuest ? 0 : 1);
        }

        // Each in turn, but not the one that has just failed, which may keep a connection waiting.
        private Server NextServer()
        {
            List<Server> servers = _knownServers.Prepend(_first).ToList();
            for (int tried = 0; tried < servers.Count; ++tried)
            {
                Server server = servers[_nextServer++ % servers.Count];
                if (!IsSame(server, _last)) return server;
            }
            return _first;
        }
    }
}
