from fixtures import certificate, join, messages, start_server, wire  # noqa: F401
