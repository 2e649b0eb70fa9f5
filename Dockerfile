FROM debian:12-slim AS build
WORKDIR /src
COPY scripts/install-packages scripts/
RUN scripts/install-packages build package
COPY . .
RUN scripts/package

FROM debian:12-slim
COPY --from=build /src/build/package/*.deb /tmp/
# The user has a fixed number, so that a volume stays its own from one image to the next.
RUN useradd --system --uid 900 --user-group --home-dir /data --shell /usr/sbin/nologin linnet \
    && apt-get update \
    && apt-get install -y --no-install-recommends /tmp/*.deb curl \
    && rm -rf /var/lib/apt/lists/* /tmp/*.deb \
    && install -d -o linnet -g linnet -m 700 /data
USER 900:900
ENV LINNET_DATA_DIR=/data LINNET_HTTP_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["linnet"]
CMD ["serve"]
