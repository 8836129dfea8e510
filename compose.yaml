# This file and the Dockerfile have never been run. Compose reads the three secrets from the
# environment or from a .env file beside this one, and the node's log shows the first credentials:
#
#   for name in TOOLCRIB_SECRET POSTGRES_PASSWORD MEILISEARCH_KEY; do
#     echo "$name=$(openssl rand -hex 32)"
#   done > .env
#   docker compose up
services:
  toolcrib:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 60s
    ports:
      - 127.0.0.1:3000:3000
    environment:
      DATABASE_URL: postgresql://toolcrib:${POSTGRES_PASSWORD:?}@postgres/toolcrib
      MEILISEARCH_URL: http://meilisearch:7700
      MEILISEARCH_KEY: ${MEILISEARCH_KEY:?}
      TOOLCRIB_SECRET: ${TOOLCRIB_SECRET:?}
      TOOLCRIB_PUBLIC_URL: ${TOOLCRIB_PUBLIC_URL:-http://127.0.0.1:3000}
    volumes:
      - toolcrib:/data
    depends_on:
      postgres:
        condition: service_healthy
      meilisearch:
        condition: service_started

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: toolcrib
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=toolcrib"]
      interval: 2s
      retries: 30

  meilisearch:
    image: getmeili/meilisearch:v1.15
    restart: unless-stopped
    environment:
      MEILI_ENV: production
      MEILI_MASTER_KEY: ${MEILISEARCH_KEY:?}
      MEILI_NO_ANALYTICS: "true"
    volumes:
      - meilisearch:/meili_data

volumes:
  toolcrib:
  postgres:
  meilisearch:
