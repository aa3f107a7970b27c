# From the repository's root: docker build -f deploy/Dockerfile -t clashlog .
FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/clashlog UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
# The dependencies first, so that a change to the code does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-editable

FROM python:3.11-slim-bookworm
# With redis-server the image also runs alone, keeping its combats in /data.
RUN apt-get update \
    && apt-get install -y --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data clashlog \
    && install -d -o clashlog -g clashlog -m 700 /data
COPY --from=build /opt/clashlog /opt/clashlog
ENV PATH=/opt/clashlog/bin:$PATH CLASHLOG_HOST=0.0.0.0 CLASHLOG_PORT=8000 CLASHLOG_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f\"http://127.0.0.1:{os.environ['CLASHLOG_PORT']}/readyz\")"]
ENTRYPOINT ["clashlog"]
CMD ["serve"]
