# The external grader's image: warpgrade, g++ and nvcc. It holds no task, so it may be public, and one serves
# a whole course.
#   docker build -t {{image}} . && docker push {{image}}
FROM docker.io/library/ubuntu:{{ubuntu}}
COPY warpgrade.tar.gz /tmp/
RUN tar -xf /tmp/warpgrade.tar.gz -C /usr/local --strip-components=1 && \
    /usr/local/libexec/warpgrade/prepare-host {{setup}} && \
    rm -rf /tmp/warpgrade.tar.gz /var/lib/apt/lists/*
