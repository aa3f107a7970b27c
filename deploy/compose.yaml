# Put CLASHLOG_API_KEY=... in deploy/.env, then: docker compose -f deploy/compose.yaml up -d
services:
  clashlog:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      CLASHLOG_API_KEY: ${CLASHLOG_API_KEY:?Set the operator key, for example to the output of openssl rand -hex 24}
      CLASHLOG_REDIS_URL: redis://redis:6379
      CLASHLOG_WORKERS: ${CLASHLOG_WORKERS:-2}
      CLASHLOG_PUBLIC_URL: ${CLASHLOG_PUBLIC_URL:-}
      CLASHLOG_CORS_ORIGIN: ${CLASHLOG_CORS_ORIGIN:-}
    ports:
      - 127.0.0.1:8000:8000  # For a TLS proxy on the host; see nginx.conf.
    networks: [default, store]
    depends_on:
      redis:
        condition: service_healthy
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 20s
    restart: unless-stopped

  redis:
    image: redis:7.4-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction, --save, ""]
    volumes:
      - combats:/data
    networks: [store]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

networks:
  store:
    internal: true  # Redis has no password, so only the service may reach it.

volumes:
  combats:
