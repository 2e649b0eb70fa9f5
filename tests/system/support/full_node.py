from services.certificates import Authority
from services.daemon import free_port


def serve_with_everything(linnet, postgres, database):
    """Gives two servers that between them have every metric: a node, and one on the embedded store for its
    daily backups. The services need not be up for their metrics to be there."""
    embedded = linnet.node(
        LINNET_BACKUP_DIR=str(linnet.home / "backups"), LINNET_METRICS_LISTEN="127.0.0.1:0"
    )
    linnet.use_postgres(postgres, database)
    nowhere = f"127.0.0.1:{free_port()}"
    chain, key = Authority(linnet.home).issue(linnet.home, "localhost")
    node = linnet.serve(
        **dict.fromkeys(["LINNET_SCAN_URL", "LINNET_CDN_URLS", "LINNET_TRACES_URL"], "http://" + nowhere),
        LINNET_SCAN_SERVICE="web_risk",
        LINNET_SCAN_API_KEY="k",
        LINNET_CDN_KIND="http",
        LINNET_STORE_REPLICA_URLS=postgres.url(database),
        LINNET_REDIS_URL="redis://" + nowhere,
        LINNET_CLICKHOUSE_URL="http://" + nowhere,
        LINNET_KAFKA_BROKERS=nowhere,
        LINNET_MAIL_URL="smtp://" + nowhere,
        LINNET_MAIL_FROM="links@example.com",
        LINNET_HTTP_BASE_URL="https://sho.example",
        LINNET_METRICS_LISTEN="127.0.0.1:0",
        LINNET_TLS_LISTEN="127.0.0.1:0",
        LINNET_TLS_CERT=str(chain),
        LINNET_TLS_KEY=str(key),
        LINNET_TLS_ACME="true",
    )
    return node, embedded
