# The image that Linux jobs run in. Its glibc decides the oldest system that a release loads on.
FROM mambaorg/micromamba:2.3.2 AS micromamba

FROM debian:12-slim
COPY --from=micromamba /bin/micromamba /usr/local/bin/
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    ca-certificates g++ g++-aarch64-linux-gnu git libeigen3-dev libhwy-dev make mmdebstrap qemu-user \
  && rm -rf /var/lib/apt/lists/* \
  && git config --system --add safe.directory '*'
