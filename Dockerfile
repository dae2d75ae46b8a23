# docker build --tag tickroom .
# docker run --stop-timeout 45 --volume tickroom:/data --publish 7777:7777 --publish 7777:7777/udp \
#     --publish 8777:8777 tickroom [FLAGS]
#
# Docker waits 10 s before it kills a container, and a server may need 30 s to save.

FROM debian:12-slim AS build
WORKDIR /source

# The packages get a layer of their own, which a change to the sources leaves in the cache.
COPY scripts/lib scripts/lib
RUN ["bash", "-c", "source scripts/lib/common.sh && install_packages generator build node"]

# scripts/build goes on without the page when it cannot build it, so look for it.
COPY . .
RUN scripts/build \
    && cmake --install build --prefix /installed --strip \
    && test -f /installed/share/tickroom/web/index.html

FROM debian:12-slim

# Not the .deb, which also brings the headers of these libraries, and Python.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        libfmt9 libhiredis0.14 libpq5 libprotobuf32 libsodium23 libspdlog1.10 libsqlite3-0 libssl3 libutf8proc2 \
        libtomlplusplus3 liburing2 libboost-url1.81.0 libpugixml1v5 librecast1 libzstd1 zlib1g \
    && rm -rf /var/lib/apt/lists/*
RUN groupadd --gid 10001 tickroom \
    && useradd --uid 10001 --gid 10001 --home-dir /data --no-create-home --shell /usr/sbin/nologin tickroom \
    && install --directory --owner 10001 --group 10001 --mode 0700 /data

COPY --from=build /installed/bin/GameServer /installed/bin/DummyClient /usr/local/bin/
COPY --from=build /installed/share/tickroom/assets /usr/local/share/tickroom/assets
COPY --from=build /installed/share/tickroom/web /usr/local/share/tickroom/web
COPY --from=build /installed/share/doc/tickroom/LICENSE /usr/local/share/doc/tickroom/

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# A library that is missing above fails the build here, and not the first start.
RUN ["GameServer", "--version"]

WORKDIR /data
VOLUME /data
# The game, and the page with its WebSocket. The admin port stays on the container's loopback.
EXPOSE 7777 7777/udp 8777
# In this form no shell stands between Docker's SIGTERM and the server.
ENTRYPOINT ["GameServer", "--host", "0.0.0.0", "--data-dir", "/data"]
