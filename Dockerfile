ARG BASE=docker.io/library/debian:13-slim

FROM $BASE AS build
WORKDIR /src
COPY scripts/install-packages scripts/
RUN scripts/install-packages build package
COPY . .
# With any value, the compiler's warnings are errors.
ARG CI
# The next build compiles and fetches only what has changed.
RUN --mount=type=cache,id=linnet,target=/cache \
    CCACHE_DIR=/cache/ccache npm_config_cache=/cache/npm scripts/package deb \
    && mv build/package/*.deb /linnet.deb \
    && rm -r build

FROM $BASE
# The user has a fixed number, so that a volume stays its own from one image to the next.
RUN --mount=type=bind,from=build,source=/linnet.deb,target=/tmp/linnet.deb \
    groupadd --system --gid 900 linnet \
    && useradd --system --uid 900 --gid 900 --home-dir /data --shell /usr/sbin/nologin linnet \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/linnet.deb curl \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* /etc/linnet/linnet.toml /var/lib/linnet /var/backups/linnet \
    && install -d -o linnet -g linnet -m 700 /data /backups
USER 900:900
ENV LINNET_DATA_DIR=/data LINNET_HTTP_LISTEN=0.0.0.0:8080
VOLUME /data
# The first by default, and the others with "serve --https HOST".
EXPOSE 8080 80 443
# The server writes where it listens into its data directory.
HEALTHCHECK --interval=10s --start-period=1m \
    CMD curl --fail --silent --show-error --noproxy '*' "$(cat "$LINNET_DATA_DIR/address")/healthz"
ENTRYPOINT ["linnet"]
CMD ["serve"]
