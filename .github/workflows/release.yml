# On a tag such as v1.2.3, builds every file of a release, checks it, and publishes it.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - name: Check that the tag is the program's version
        run: grep -F "project(linnet VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt

  packages:
    needs: version
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        debian: [12, 13]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      # The archive takes its libraries from the newer Debian.
      - name: Build the package, and on Debian 13 the archive
        env:
          DEBIAN: ${{ matrix.debian }}
        run: |
          docker run --rm --env CI --env DEBIAN --volume "$PWD:/src" --workdir /src "debian:$DEBIAN" bash -euc '
            apt-get update
            apt-get upgrade --yes
            scripts/package deb
            if ((DEBIAN == 13)); then scripts/package tar; fi'
      - name: Install the package on a new system
        env:
          DEBIAN: ${{ matrix.debian }}
        run: |
          docker run --rm --volume "$PWD/build/package:/made:ro" "debian:$DEBIAN-slim" sh -ec '
            apt-get update
            apt-get install --yes --no-install-recommends /made/*.deb
            linnet --version'
      - name: Start the archive's program on other systems
        if: matrix.debian == 13
        run: |
          mkdir unpacked
          tar -xzf build/package/*.tar.gz -C unpacked --strip-components=1
          for system in ubuntu:22.04 almalinux:9; do
            docker run --rm --user 1000 --volume "$PWD/unpacked:/opt/linnet:ro" "$system" /opt/linnet/bin/linnet --version
          done
      - uses: actions/upload-artifact@v4
        with:
          name: debian-${{ matrix.debian }}-${{ runner.arch }}
          path: build/package/*
          if-no-files-found: error

  image:
    needs: version
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - name: Build the image
        run: scripts/package image --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Wait for its health check
        timeout-minutes: 2
        run: |
          docker run --detach --name linnet "linnet:${GITHUB_REF_NAME#v}"
          until [[ $(docker inspect --format '{{.State.Health.Status}}' linnet) == healthy ]]; do sleep 1; done
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ runner.arch }}
          path: build/package/*
          if-no-files-found: error

  publish:
    needs: [packages, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - name: Write the checksums
        working-directory: files
        run: sha256sum linnet* >SHA256SUMS
      - name: Push the image, with both architectures under one name
        run: |
          version=${GITHUB_REF_NAME#v}
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          for architecture in x86_64 aarch64; do
            docker load --input "files/linnet-$version-image-$architecture.tar.gz"
            docker tag "linnet:$version" "$image:$version-$architecture"
            docker push "$image:$version-$architecture"
          done
          docker buildx imagetools create --tag "$image:$version" --tag "$image:latest" \
            "$image:$version-x86_64" "$image:$version-aarch64"
      - name: Publish the release
        run: |
          gh release create "$GITHUB_REF_NAME" files/* --verify-tag --title "Linnet ${GITHUB_REF_NAME#v}" \
            --notes "See the [changelog]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/CHANGELOG.md)."
