using System;
using Tickroom.Wire;

namespace Tickroom
{
    public sealed class ClientOptions
    {
        public string Host { get; set; } = "127.0.0.1";
        public int Port { get; set; } = 7777;

        /// <summary>
        /// Such as wss://example.com/. If it is set, the client connects there by WebSocket, and not to the host.
        /// </summary>
        public string Url { get; set; } = "";

        /// <summary>The server's certificate must be for the host. A Url must then begin with wss.</summary>
        public bool UseTls { get; set; }

        /// <summary>The certificates to trust, as PEM text. If it is empty, those that the system trusts.</summary>
        public string TlsAuthorities { get; set; } = "";

        public Login Login { get; set; } = new();
        public string GameVersion { get; set; } = "";

        /// <summary>
        /// Whether inputs and snapshots move to UDP, if the server offers it and the network lets it through.
        /// </summary>
        public bool UseUdp { get; set; } = true;

        /// <summary>
        /// Whether others are shown further behind, and inputs are sent earlier, when the network is uneven.
        /// </summary>
        public bool AdaptsToJitter { get; set; } = true;

        /// <summary>How far others are shown behind the newest snapshot, at the least.</summary>
        public float InterpolationTicks { get; set; } = 2;

        /// <summary>A thing that moves further than this at once is shown to jump, and not to glide.</summary>
        public float SnapDistance { get; set; } = 400;

        /// <summary>A server that has sent nothing for this long counts as lost.</summary>
        public TimeSpan SilenceTimeout { get; set; } = TimeSpan.FromSeconds(15);

        /// <summary>
        /// For how long it tries to come back after a drop or a restart of the server. Zero for not at all.
        /// </summary>
        public TimeSpan ResumeTimeout { get; set; } = TimeSpan.FromSeconds(60);

        /// <summary>A call that has had no answer for this long fails with TimedOut. Zero for no limit.</summary>
        public TimeSpan CallTimeout { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>Whether a connection without TLS must be refused, whatever address a server names.</summary>
        internal bool NeedsTls => UseTls || IsSecure(Url);

        internal static bool IsSecure(string url) =>
            Uri.TryCreate(url, UriKind.Absolute, out Uri? parsed) && parsed.Scheme == "wss";

        /// <summary>A null text becomes an empty one, since most Unity projects do not check for null.</summary>
        internal ClientOptions Copy()
        {
            var copy = (ClientOptions)MemberwiseClone();
            copy.Host ??= "";
            copy.Url ??= "";
            copy.TlsAuthorities ??= "";
            copy.GameVersion ??= "";
            copy.Login ??= new Login();
            return copy;
        }
    }

    public sealed class Login
    {
        /// <summary>
        /// The method is empty for a guest; "register" or "password", with a password as the secret; "token"; or one of
        /// the game's own. The character is the name of one of the account's characters, and empty for its first.
        /// </summary>
        public Login(string name = "", string method = "", string secret = "", string character = "")
        {
            Name = name ?? "";
            Method = method ?? "";
            Secret = secret ?? "";
            Character = character ?? "";
        }

        public string Name { get; }
        public string Method { get; }
        public string Secret { get; }
        public string Character { get; }

        internal bool IsGuest => Method is "" or "guest";

        /// <summary>How the same player logs in the next time.</summary>
        internal Login Again() => Method == "register" ? new Login(Name, "password", Secret, Character) : this;
    }

    /// <summary>How a request fails: the server has refused it, or the connection has ended first.</summary>
    public sealed class RefusedException : Exception
    {
        public RefusedException(Reason reason, string text) : base(text) => Reason = reason;

        /// <summary>After ConnectionLost or TimedOut, the request may still have taken effect.</summary>
        public Reason Reason { get; }
    }
}
