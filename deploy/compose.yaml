# One server with HTTPS and daily backups. Point your domain's DNS at this machine, and then:
#
#   echo DOMAIN=sho.rt >.env
#   docker compose up -d
#
# compose.full.yaml has PostgreSQL, Kafka and the rest. Its project has another name, so neither file touches the
# other's containers or volumes.
name: linnet-server

services:
  linnet:
    # It is built from the checkout, unless IMAGE names one that is loaded or can be pulled.
    image: ${IMAGE:-linnet:latest}
    build: ..
    command:
      - serve
      - --https
      - ${DOMAIN:?Put DOMAIN=your.domain in .env. For the stack with PostgreSQL, put COMPOSE_FILE=compose.full.yaml there instead}
    restart: unless-stopped
    stop_grace_period: 30s
    ports: ["80:80", "443:443"]
    environment:
      LINNET_BACKUP_DIR: /backups
    volumes: ["data:/data", "backups:/backups"]
    # The image's user is not root. Docker sets this by itself, and Podman does not.
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 0
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
  backups:

# Without IPv6 here, Docker relays IPv6 visitors through a proxy, and all of them get the gateway's address. Before
# Docker 27, its daemon also needs "experimental" and "ip6tables". Remove this if the machine has IPv6 turned off.
networks:
  default:
    enable_ipv6: true
    ipam:
      config:
        - subnet: fd6c:696e:6e65::/64
