# docs/guides/runbook.md says what each alert means, and what to do.
groups:
  - name: linnet-service-levels
    rules:
      - record: service:linnet_requests:rate5m
        expr: sum by (service) (rate(linnet_request_duration_seconds_count[5m]))
      - record: service:linnet_requests_failed:ratio_rate5m
        expr: sum by (service) (rate(linnet_requests_failed_total[5m])) / service:linnet_requests:rate5m
      - record: service:linnet_requests_failed:ratio_rate1h
        expr: >-
          sum by (service) (rate(linnet_requests_failed_total[1h]))
          / sum by (service) (rate(linnet_request_duration_seconds_count[1h]))
      - record: service:linnet_request_duration_seconds:p99_5m
        expr: histogram_quantile(0.99, sum by (service, le) (rate(linnet_request_duration_seconds_bucket[5m])))

      # At 14.4 times its allowed share of failures, a service spends 2% of a month's in an hour.
      - alert: LinnetRedirectsFailing
        expr: >-
          service:linnet_requests_failed:ratio_rate5m{service="redirect"} > 14.4 * 0.0001
          and service:linnet_requests_failed:ratio_rate1h > 14.4 * 0.0001
        for: 2m
        labels: { severity: page }
        annotations: { summary: Redirects are failing. }
      - alert: LinnetCreatesFailing
        expr: >-
          service:linnet_requests_failed:ratio_rate5m{service="create"} > 14.4 * 0.001
          and service:linnet_requests_failed:ratio_rate1h > 14.4 * 0.001
        for: 2m
        labels: { severity: page }
        annotations: { summary: Creates are failing. }
      - alert: LinnetAnalyticsFailing
        expr: >-
          service:linnet_requests_failed:ratio_rate5m{service="analytics"} > 14.4 * 0.005
          and service:linnet_requests_failed:ratio_rate1h > 14.4 * 0.005
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: Stats are failing. }

      # With under one request a second, a p99 is one request's.
      - alert: LinnetRedirectsSlow
        expr: service:linnet_request_duration_seconds:p99_5m{service="redirect"} > 0.01 and service:linnet_requests:rate5m > 1
        for: 10m
        labels: { severity: page }
        annotations: { summary: The p99 of redirects is over 10 ms. }
      - alert: LinnetCreatesSlow
        expr: service:linnet_request_duration_seconds:p99_5m{service="create"} > 0.25 and service:linnet_requests:rate5m > 1
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: The p99 of creates is over 250 ms. }
      - alert: LinnetAnalyticsSlow
        expr: service:linnet_request_duration_seconds:p99_5m{service="analytics"} > 2.5 and service:linnet_requests:rate5m > 0.1
        for: 30m
        labels: { severity: ticket }
        annotations: { summary: The p99 of stats is over 2.5 s. }
      - alert: LinnetClickBacklog
        expr: linnet_click_lag_seconds > 60
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: Clicks wait in a node's outbox. }
      - alert: LinnetKafkaBacklog
        expr: sum(linnet_kafka_lag) > 60 * sum(rate(linnet_kafka_consumed_total[5m]))
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: Over a minute's work waits in the topic. }

  - name: linnet-causes
    rules:
      - alert: LinnetNodeDown
        expr: up{job="linnet"} == 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: A node does not answer. }
      - alert: LinnetHitRateLow
        expr: >-
          sum(rate(linnet_lookups_total{layer=~"memory|redis"}[10m]))
          / sum(rate(linnet_lookups_total{layer=~"memory|redis|replica|store"}[10m])) < 0.8
          and sum(rate(linnet_lookups_total{layer=~"replica|store"}[10m])) > 100
        for: 15m
        labels: { severity: ticket }
        annotations: { summary: The caches answer under 80% of look-ups. }
      - alert: LinnetUnknownCodeSurge
        expr: >-
          sum(rate(linnet_visits_total{outcome="unknown"}[5m])) > 10
          and sum(rate(linnet_visits_total{outcome="unknown"}[5m])) > 0.2 * sum(rate(linnet_visits_total[5m]))
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: Over a fifth of visits get 404. }
      - alert: LinnetServiceDown
        expr: linnet_breaker_open > 0
        for: 2m
        labels: { severity: ticket }
        annotations: { summary: "{{ $labels.service }} does not answer a node." }
      - alert: LinnetStoreFailing
        expr: rate(linnet_store_failures_total[5m]) > 0
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: "The {{ $labels.store }} store refuses work." }
      - alert: LinnetFeedBehind
        expr: linnet_feed_lag_seconds > 10
        for: 2m
        labels: { severity: page }
        annotations: { summary: A node hears of no edits or bans. }
      - alert: LinnetReplicaBehind
        expr: linnet_replica_lag_seconds > 30
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: A replica is over 30 s behind. }
      - alert: LinnetNoLeader
        expr: sum(linnet_leader) == 0
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: No node runs the periodic jobs. }
      - alert: LinnetClicksShed
        expr: increase(linnet_clicks_shed_total[10m]) > 0
        labels: { severity: ticket }
        annotations: { summary: Clicks are counted without their detail. }
      - alert: LinnetBackgroundWorkFailing
        expr: increase(linnet_background_failures_total[10m]) > 0
        labels: { severity: ticket }
        annotations: { summary: Background work has met a bug. }
      # A certificate that lives six days always expires within a week. Renewal keeps nearly a third of its life ahead.
      - alert: LinnetCertificateTrouble
        expr: >-
          (linnet_tls_expiry_time_seconds - time() < 7 * 86400 and linnet_tls_life_left_percent < 20)
          or linnet_tls_unusable_certificates > 0
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: "A certificate is about to expire, or cannot be loaded." }
      # An authority's short outage mends itself.
      - alert: LinnetCertificateOrdersFailing
        expr: linnet_acme_failing_hosts > 0
        for: 3h
        labels: { severity: ticket }
        annotations: { summary: A host's certificate cannot be got or renewed. }
      # The time is 0 until the first backup, which gets two hours.
      - alert: LinnetBackupOld
        expr: time() - max(linnet_backup_time_seconds) > 34 * 3600
        for: 2h
        labels: { severity: ticket }
        annotations: { summary: There is no verified backup from the last 36 hours. }
      - alert: LinnetBackupFailing
        expr: increase(linnet_backup_failures_total[2h]) > 0
        labels: { severity: ticket }
        annotations: { summary: A daily backup could not be made or verified. }
