"""Tokens that PyJWT signs as hosted login services do, and keys and certificates that change under a running server."""

import base64
import hmac
import json
import ssl
import subprocess
import time

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from engine_player import EnginePlayer
from harness import require_tool, run, wait_for

ISSUER = "https://login.example/"
EXPECTED = ("--token-issuer", ISSUER, "--token-audience", "our-game,our-test-game")
RSA, OTHER_RSA = (rsa.generate_private_key(65537, 2048) for _ in range(2))
EC, OTHER_EC = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))


def algorithm_of(key):
    return "HS256" if isinstance(key, str) else "RS256" if isinstance(key, rsa.RSAPrivateKey) else "ES256"


def sign(key, kid=None, **changes):
    claims = {"sub": "7", "name": "Mina", "exp": time.time() + 600, "iss": ISSUER, "aud": "our-game", **changes}
    claims = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(claims, key, algorithm_of(key), {"kid": kid} if kid else None)


def as_pem(key, form=serialization.PublicFormat.SubjectPublicKeyInfo):
    return key.public_key().public_bytes(serialization.Encoding.PEM, form).decode()


def as_private_pem(key):
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return key.private_bytes(*form).decode()


def as_jwks(**keys):
    def as_jwk(kid, key):
        numbers = jwt.algorithms.get_default_algorithms()[algorithm_of(key)].to_jwk(key.public_key())
        return {**json.loads(numbers), "kid": kid, "use": "sig", "alg": algorithm_of(key)}

    unknown_kind = {"kty": "OKP", "crv": "Ed25519", "x": "AA", "kid": "future"}
    return json.dumps({"keys": [unknown_kind, *(as_jwk(*entry) for entry in keys.items())]}, indent=2)


def as_certificate(key):
    command = [require_tool("openssl"), "req", "-x509", "-key", "/dev/stdin", "-subj", "/CN=localhost"]
    return subprocess.run(command, input=as_private_pem(key), capture_output=True, text=True, check=True).stdout


def answer(wire, server, token):
    """The player's name, or why they were refused."""
    packets = EnginePlayer(wire, server.port, method="token", secret=token).packets()
    name, packet = next(it for it in packets if it[0] in ("S_WELCOME", "S_GOODBYE"))
    return packet.name if name == "S_WELCOME" else packet.text


@pytest.fixture
def with_keys(start_server, tmp_path):
    def start(text, *flags, encoding="utf-8"):
        (tmp_path / "keys").write_bytes(text.encode(encoding))
        return start_server("--token-keys-file", tmp_path / "keys", *EXPECTED, *flags)

    return start


def test_a_jwks_admits_only_tokens_of_its_keys_issuer_and_audience(with_keys, wire):
    server = with_keys(as_jwks(one=RSA, two=EC, three=OTHER_RSA))
    for token, expected in [
        (sign(RSA, "one", aud=["https://login.example/userinfo", "our-test-game"]), "Mina"),
        (sign(EC, "two", sub="8", name=None, user_metadata={"full_name": "Jun"}), "Jun"),
        (sign(OTHER_RSA, sub="auth0|9", name=None), "auth0|9"),
        (sign(RSA, "three"), "not signed with a key"),
        (sign(OTHER_EC, "two"), "not signed with a key"),
        (sign(EC, "one"), "no ES256 key with the id 'one'"),
        (sign(RSA, "one", aud="another-game"), "audience"),
        (sign(RSA, "one", aud=None), "audience"),
        (sign(RSA, "one", iss=ISSUER[:-1]), "issuer is 'https://login.example'"),
        (sign(RSA, "one", exp=1), "expired"),
        (sign(RSA, "one", nbf=time.time() + 500), "not valid yet"),
        (jwt.encode({}, RSA, "RS512"), "not signed with HS256, RS256 or ES256"),
        (jwt.encode({}, RSA, "RS256", {"crit": ["b"]}), "extension"),
    ]:
        assert expected in answer(wire, server, token)
    assert "warning" not in server.log()


@pytest.mark.parametrize("form", ["pem", "pkcs1", "certificate", "firebase", "utf-16"])
def test_keys_come_in_each_form_that_services_give(with_keys, wire, form):
    text = {
        "pem": lambda: (as_pem(EC) + "\n" + as_pem(RSA)).replace("\n", "\r\n"),
        "pkcs1": lambda: as_pem(RSA, serialization.PublicFormat.PKCS1),
        "certificate": lambda: as_certificate(RSA),
        "firebase": lambda: json.dumps({"zero": as_certificate(OTHER_RSA), "one": as_certificate(RSA)}),
        "utf-16": lambda: as_jwks(one=RSA),
    }[form]()
    server = with_keys(text, encoding="utf-16" if form == "utf-16" else "utf-8")
    assert answer(wire, server, sign(RSA, "one")) == "Mina"
    assert "not signed" in answer(wire, server, sign(OTHER_RSA, "one"))


def test_a_public_key_never_serves_as_a_secret(with_keys, wire, tmp_path):
    server = with_keys(as_pem(RSA))
    signed = sign("x" * 32).rsplit(".", 1)[0]
    forged = base64.urlsafe_b64encode(hmac.digest(as_pem(RSA).encode(), signed.encode(), "sha256")).rstrip(b"=")
    assert "no token_secret_file" in answer(wire, server, f"{signed}.{forged.decode()}")
    assert "is no secret" in run("GameServer", "--token-secret-file", tmp_path / "keys", cwd=tmp_path).stderr


def test_keys_that_cannot_be_used_stop_the_start_with_the_cause(tmp_path):
    for text, flags, cause in [
        (as_pem(RSA), EXPECTED[:2], "needs token_audience and token_issuer"),
        (as_private_pem(RSA), EXPECTED, "holds a private key"),
        (as_pem(rsa.generate_private_key(65537, 1024)), EXPECTED, "2,048 bits"),
        (as_jwks(one=RSA)[:-9], EXPECTED, "cut short"),
        (as_pem(EC) + as_pem(RSA)[:-40], EXPECTED, "cut short"),
    ]:
        (tmp_path / "keys").write_text(text)
        assert cause in run("GameServer", "--token-keys-file", tmp_path / "keys", *flags, cwd=tmp_path).stderr


def test_a_shared_secret_alone_goes_on_with_one_warning(start_server, wire, tmp_path):
    (tmp_path / "secret").write_text("s" * 32)
    server = start_server("--token-secret-file", tmp_path / "secret")
    assert answer(wire, server, sign("s" * 32, aud="anything")) == "Mina"
    assert "signed with RS256, and this server has no token_keys_file" in answer(wire, server, sign(RSA))
    (tmp_path / "secret").write_text("t" * 32)
    wait_for(lambda: answer(wire, server, sign("t" * 32)) == "Mina", "the new secret")
    assert "not signed" in answer(wire, server, sign("s" * 32))
    server.stop()
    assert server.log().count("set token_audience and token_issuer") == 1


def test_new_keys_are_used_without_a_restart_and_a_bad_file_leaves_the_old(with_keys, wire, tmp_path):
    server = with_keys(as_jwks(one=RSA))
    (tmp_path / "keys").write_text("<html>502 Bad Gateway</html>")
    server.wait_until_logged("cannot reload the token keys")
    assert answer(wire, server, sign(RSA, "one")) == "Mina"

    (tmp_path / "next").write_text(as_jwks(two=EC))
    (tmp_path / "next").replace(tmp_path / "keys")
    wait_for(lambda: answer(wire, server, sign(EC, "two")) == "Mina", "the new key")
    assert "no RS256 key" in answer(wire, server, sign(RSA, "one"))
    assert server.count("keys_not_reloaded") == 1


def test_a_renewed_certificate_is_used_on_both_ports_and_players_stay(start_server, wire, tmp_path):
    old, new = as_certificate(EC), as_certificate(OTHER_EC)
    (tmp_path / "cert").write_text(old)
    (tmp_path / "key").write_text(as_private_pem(EC))
    server = start_server("--tls-cert-file", tmp_path / "cert", "--tls-key-file", tmp_path / "key")
    context = ssl.create_default_context(cadata=old)
    player = EnginePlayer(wire, server.port, lambda plain: context.wrap_socket(plain, server_hostname="localhost"))

    def served():
        return {ssl.get_server_certificate(("127.0.0.1", port)) for port in (server.port, server.http_port())}

    (tmp_path / "cert").write_text(new)
    server.wait_until_logged("is not the key of")
    assert served() == {old}
    (tmp_path / "key").write_text(as_private_pem(OTHER_EC))
    wait_for(lambda: served() == {new}, "the new certificate")
    player.enter()
