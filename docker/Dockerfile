# graphnb with JupyterLab, the GoNB kernel, XLA for the CPU and a warm build cache. See docs/install.md.
#
#   docker build -f docker/Dockerfile -t graphnb .
ARG BASE=docker.io/library/debian:bookworm-20250520-slim
ARG GO=docker.io/library/golang:1.26.8-bookworm

FROM ${GO} AS go

FROM ${BASE}
# Each cell is compiled, so the compilers stay in the image.
COPY --from=go /usr/local/go /usr/local/go
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates gcc libc6-dev python3 python3-venv tini \
 && apt-get clean && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 graphnb \
 && install -d -o graphnb -g graphnb -m 777 /data

USER 1000:1000
ENV HOME=/home/graphnb \
    GRAPHNB_HOME=/home/graphnb/.cache/graphnb \
    GOTOOLCHAIN=local \
    LANG=C.UTF-8 \
    PATH=/home/graphnb/go/bin:/usr/local/go/bin:/usr/local/bin:/usr/bin:/bin
WORKDIR /data

# Set-up runs away from the source, so that cells import the copy embedded in the command.
# It only warns if XLA cannot be had; the second call then fails the build.
# The command and the tools are compiled in a cache that is thrown away. The second call fills the one that cells use.
# Go trims cache entries that are five days old, so they are dated in the future.
# The home folder is open to all, so that "docker run --user" can match the owner of a mounted folder.
COPY --chown=1000:1000 . /tmp/source
RUN GOCACHE=/tmp/tools go install -C /tmp/source -buildvcs=false ./cmd/graphnb \
 && GOCACHE=/tmp/tools PIP_CONSTRAINT=/tmp/source/docker/constraints.txt PIP_NO_CACHE_DIR=1 graphnb setup \
 && GOMLX_BACKEND=xla:cpu graphnb setup \
 && ln -s /data/datasets "$GRAPHNB_HOME/data" \
 && find "$(go env GOCACHE)" -type f -name '*-[ad]' -exec touch -d 2099-01-01 {} + \
 && chmod -R a+rwX "$HOME" \
 && rm -rf /tmp/source /tmp/tools

COPY docker/entrypoint /usr/local/bin/entrypoint
VOLUME /data
EXPOSE 8888
ENTRYPOINT ["tini", "-s", "--", "entrypoint"]
CMD ["lab"]
