# The full stack on one machine. No secret has a default: make them once, and back up the file that holds them.
#
#   (umask 077; set -C; for name in MILLRACE_VAULT_KEY MILLRACE_SESSION_KEY INNGEST_EVENT_KEY INNGEST_SIGNING_KEY \
#     POSTGRES_PASSWORD REDIS_PASSWORD S3_SECRET_KEY; do echo "$name=$(openssl rand -hex 32)"; done > .env)
#   docker compose up --build --detach
#   docker compose logs millrace-1    # has the link that creates the first account
name: millrace

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]

x-millrace: &millrace
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  # Steps in flight get 25 seconds to finish.
  stop_grace_period: 40s
  environment:
    DATABASE_URL: postgresql://millrace:${POSTGRES_PASSWORD:?see the top of compose.yaml}@postgres/millrace
    INNGEST_BASE_URL: http://inngest:8288
    INNGEST_EVENT_KEY: ${INNGEST_EVENT_KEY:?see the top of compose.yaml}
    INNGEST_SIGNING_KEY: ${INNGEST_SIGNING_KEY:?see the top of compose.yaml}
    INNGEST_SERVE_ORIGIN: http://proxy:8081
    MILLRACE_PUBLIC_URL: ${MILLRACE_PUBLIC_URL:-http://localhost:3000}
    MILLRACE_VAULT_KEY: ${MILLRACE_VAULT_KEY:?see the top of compose.yaml}
    MILLRACE_NEXT_VAULT_KEY: ${MILLRACE_NEXT_VAULT_KEY:-}
    MILLRACE_SESSION_KEY: ${MILLRACE_SESSION_KEY:?see the top of compose.yaml}
    MILLRACE_S3_URL: http://seaweedfs:8333/millrace
    MILLRACE_S3_ACCESS_KEY_ID: millrace
    MILLRACE_S3_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?see the top of compose.yaml}
    MILLRACE_METRICS_TOKEN: ${MILLRACE_METRICS_TOKEN:-}
    MILLRACE_ALLOW_HOSTS: ${MILLRACE_ALLOW_HOSTS:-}
    MILLRACE_KEEP_RUNS_DAYS: ${MILLRACE_KEEP_RUNS_DAYS:-}
    MILLRACE_KEEP_FILES_DAYS: ${MILLRACE_KEEP_FILES_DAYS:-}
  depends_on:
    postgres: { condition: service_healthy }
    inngest: { condition: service_healthy }
    seaweedfs: { condition: service_healthy }

services:
  millrace-1: *millrace
  millrace-2: *millrace

  proxy:
    <<: *service
    image: caddy:2.11-alpine
    user: nobody
    environment: { XDG_CONFIG_HOME: /tmp, XDG_DATA_HOME: /tmp }
    configs: [{ source: proxy, target: /etc/caddy/Caddyfile }]
    # Plain HTTP, so only for this machine. Put TLS in front, and set MILLRACE_PUBLIC_URL to its address.
    ports: ["127.0.0.1:3000:8080"]

  postgres:
    <<: *service
    image: postgres:17-bookworm
    user: postgres
    cap_drop: [ALL]
    shm_size: 256m
    environment:
      POSTGRES_USER: millrace
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see the top of compose.yaml}
    configs: [{ source: databases, target: /docker-entrypoint-initdb.d/inngest.sql }]
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, on which the server that sets up a new volume does not listen.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, millrace]
      interval: 2s
      retries: 60

  redis:
    <<: *service
    image: redis:8-alpine
    user: redis
    cap_drop: [ALL]
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?see the top of compose.yaml}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: [redis:/data]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 60

  inngest:
    <<: *service
    image: inngest/inngest:v1.43.0
    user: nobody
    cap_drop: [ALL]
    command: [inngest, start, --no-ui]
    environment:
      HOME: /tmp
      DO_NOT_TRACK: "1"
      INNGEST_NO_UPDATE_NOTIFIER: "1"
      INNGEST_EVENT_KEY: ${INNGEST_EVENT_KEY}
      INNGEST_SIGNING_KEY: ${INNGEST_SIGNING_KEY}
      INNGEST_POSTGRES_URI: postgres://millrace:${POSTGRES_PASSWORD}@postgres/inngest?sslmode=disable
      # Its default would take all of PostgreSQL's 100 connections.
      INNGEST_POSTGRES_MAX_OPEN_CONNS: "30"
      INNGEST_REDIS_URI: redis://default:${REDIS_PASSWORD}@redis:6379
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, inngest, alpha, doctor, healthcheck]
      interval: 5s
      retries: 30

  seaweedfs:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    user: 1000:1000
    cap_drop: [ALL]
    entrypoint: [weed]
    # Its master, volume and filer ask for no key, so they stay inside the container. The first write makes the bucket.
    command: >-
      server -dir=/data -ip=127.0.0.1 -master.peers=none -master.telemetry=false -master.volumeSizeLimitMB=1024
      -volume.max=0 -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: millrace
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY}
    volumes: [seaweedfs:/data]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 2s
      retries: 60

configs:
  databases:
    content: CREATE DATABASE inngest;
  proxy:
    content: |
      {
        admin off
      }
      (millrace) {
        reverse_proxy millrace-1:3000 millrace-2:3000 {
          lb_policy least_conn
          lb_try_duration 10s
          health_uri /api/health
          health_interval 2s
        }
      }
      # For people and their programs.
      :8080 {
        respond /api/inngest* 404
        import millrace
      }
      # For Inngest. This port is not published.
      :8081 {
        import millrace
      }

volumes:
  postgres:
  redis:
  seaweedfs:
