# An autograding image with g++ and nvcc. It holds no task, so one serves a whole course. On Tango's machine:
#   docker build -t warpgrade_image .
# Tango's own image is too old a system for warpgrade, and only lends its job runner.
ARG TANGO_IMAGE=autograding_image
FROM $TANGO_IMAGE AS tango

FROM docker.io/library/ubuntu:{{ubuntu}}
COPY prepare-host /tmp/
RUN bash /tmp/prepare-host {{setup}} && rm -rf /tmp/prepare-host /var/lib/apt/lists/*

# The users, folders and set-user-ID runner that Tango expects.
COPY --from=tango /usr/bin/autodriver /usr/libexec/
COPY autodriver /usr/bin/
RUN chmod +s /usr/libexec/autodriver && chmod a+rx /usr/bin/autodriver && \
    useradd autolab && useradd autograde && \
    install -d -o autolab -g autolab /home/autolab /home/output && \
    install -d -o autograde -g autograde /home/autograde
WORKDIR /home
