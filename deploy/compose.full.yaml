# The full stack on one machine. It needs ADMIN_KEY and PASSWORD in .env, and COMPOSE_FILE=compose.full.yaml there
# makes it the file that "docker compose" uses.
name: linnet

x-node: &node
  build: ..
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres: { condition: service_healthy }
  environment:
    LINNET_HTTP_BASE_URL: ${BASE_URL:-http://localhost:8080}
    LINNET_AUTH_ADMIN_KEY: ${ADMIN_KEY:?Set ADMIN_KEY to 16 or more characters}
    LINNET_STORE_URL: postgresql://linnet:${PASSWORD:?Set PASSWORD to letters and digits}@postgres/linnet
    LINNET_REDIS_URL: redis://redis
    LINNET_KAFKA_BROKERS: kafka:9092
    LINNET_CLICKHOUSE_URL: http://linnet:${PASSWORD}@clickhouse:8123/linnet
    LINNET_METRICS_LISTEN: 0.0.0.0:9464

services:
  linnet:
    <<: *node
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["linnet:/data"]

  worker:
    <<: *node
    command: [serve, --role, worker]
    volumes: ["worker:/data"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: linnet
      POSTGRES_PASSWORD: ${PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=linnet]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory, 512mb, --maxmemory-policy, allkeys-lru]

  kafka:
    image: apache/kafka:3.9.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_NUM_PARTITIONS: "8"
      KAFKA_LOG_RETENTION_HOURS: "72"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    environment:
      CLICKHOUSE_USER: linnet
      CLICKHOUSE_PASSWORD: ${PASSWORD}
    ulimits:
      nofile: 262144
    volumes: ["clickhouse:/var/lib/clickhouse"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${PASSWORD}
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/dashboard.json:/etc/grafana/dashboards/linnet.json:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/linnet.yml:ro
      - ./grafana/datasources.yml:/etc/grafana/provisioning/datasources/linnet.yml:ro

volumes:
  linnet:
  worker:
  postgres:
  kafka:
  clickhouse:
  prometheus:
