# For `promtool test rules`. In each test, all is well for an hour or more, and then one thing goes wrong.
rule_files: [rules.yml]
evaluation_interval: 1m
tests:
  - name: LinnetRedirectsFailing
    interval: 1m
    input_series:
      - { series: 'linnet_request_duration_seconds_count{service="redirect"}', values: 0+60000x120 }
      - { series: 'linnet_requests_failed_total{service="redirect"}', values: 0+6x60 960+600x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetRedirectsFailing"}', value: 1 }] }
  - name: LinnetCreatesFailing
    interval: 1m
    input_series:
      - { series: 'linnet_request_duration_seconds_count{service="create"}', values: 0+60000x120 }
      - { series: 'linnet_requests_failed_total{service="create"}', values: 0+600x60 42000+6000x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetCreatesFailing"}', value: 1 }] }
  - name: LinnetAnalyticsFailing
    interval: 1m
    input_series:
      - { series: 'linnet_request_duration_seconds_count{service="analytics"}', values: 0+60000x120 }
      - { series: 'linnet_requests_failed_total{service="analytics"}', values: 0+3000x60 210000+30000x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetAnalyticsFailing"}', value: 1 }] }
  - name: LinnetRedirectsSlow
    interval: 1m
    input_series:
      - { series: 'linnet_request_duration_seconds_count{service="redirect"}', values: 0+6000x120 }
      - { series: 'linnet_request_duration_seconds_bucket{service="redirect",le="0.01"}', values: 0+5970x60 363600+5400x59 }
      - { series: 'linnet_request_duration_seconds_bucket{service="redirect",le="0.05"}', values: 0+6000x120 }
      - { series: 'linnet_request_duration_seconds_bucket{service="redirect",le="+Inf"}', values: 0+6000x120 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetRedirectsSlow"}', value: 1 }] }
  - name: LinnetCreatesSlow
    interval: 1m
    input_series:
      - { series: 'linnet_request_duration_seconds_count{service="create"}', values: 0+6000x120 }
      - { series: 'linnet_request_duration_seconds_bucket{service="create",le="0.25"}', values: 0+5970x60 363600+5400x59 }
      - { series: 'linnet_request_duration_seconds_bucket{service="create",le="1"}', values: 0+6000x120 }
      - { series: 'linnet_request_duration_seconds_bucket{service="create",le="+Inf"}', values: 0+6000x120 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetCreatesSlow"}', value: 1 }] }
  - name: LinnetAnalyticsSlow
    interval: 1m
    input_series:
      - { series: 'linnet_request_duration_seconds_count{service="analytics"}', values: 0+6000x120 }
      - { series: 'linnet_request_duration_seconds_bucket{service="analytics",le="2.5"}', values: 0+5970x60 363600+5400x59 }
      - { series: 'linnet_request_duration_seconds_bucket{service="analytics",le="10"}', values: 0+6000x120 }
      - { series: 'linnet_request_duration_seconds_bucket{service="analytics",le="+Inf"}', values: 0+6000x120 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetAnalyticsSlow"}', value: 1 }] }
  - name: LinnetClickBacklog
    interval: 1m
    input_series:
      - { series: 'linnet_click_lag_seconds', values: 2+0x60 300+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetClickBacklog"}', value: 1 }] }
  - name: LinnetKafkaBacklog
    interval: 1m
    input_series:
      - { series: 'linnet_kafka_lag', values: 500+0x60 9000+0x59 }
      - { series: 'linnet_kafka_consumed_total', values: 0+6000x60 360000+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetKafkaBacklog"}', value: 1 }] }
  - name: LinnetNodeDown
    interval: 1m
    input_series:
      - { series: 'up{job="linnet"}', values: 1+0x60 0+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetNodeDown"}', value: 1 }] }
  - name: LinnetHitRateLow
    interval: 1m
    input_series:
      - { series: 'linnet_lookups_total{layer="memory"}', values: 0+90000x60 5430000+30000x59 }
      - { series: 'linnet_lookups_total{layer="store"}', values: 0+9000x60 570000+30000x59 }
      - { series: 'linnet_lookups_total{layer="filter"}', values: 0+90000x120 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetHitRateLow"}', value: 1 }] }
  - name: LinnetUnknownCodeSurge
    interval: 1m
    input_series:
      - { series: 'linnet_visits_total{outcome="unknown"}', values: 0+1200x60 81000+9000x59 }
      - { series: 'linnet_visits_total{outcome="redirected"}', values: 0+12000x120 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetUnknownCodeSurge"}', value: 1 }] }
  - name: LinnetServiceDown
    interval: 1m
    input_series:
      - { series: 'linnet_breaker_open{service="redis"}', values: 0+0x60 1+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetServiceDown"}', value: 1 }] }
  - name: LinnetStoreFailing
    interval: 1m
    input_series:
      - { series: 'linnet_store_failures_total{store="link"}', values: 0+0x60 5+5x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetStoreFailing"}', value: 1 }] }
  - name: LinnetFeedBehind
    interval: 1m
    input_series:
      - { series: 'linnet_feed_lag_seconds', values: 0.1+0x60 60+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetFeedBehind"}', value: 1 }] }
  - name: LinnetReplicaBehind
    interval: 1m
    input_series:
      - { series: 'linnet_replica_lag_seconds', values: 1+0x60 120+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetReplicaBehind"}', value: 1 }] }
  - name: LinnetNoLeader
    interval: 1m
    input_series:
      - { series: 'linnet_leader{instance="a"}', values: 1+0x60 0+0x59 }
      - { series: 'linnet_leader{instance="b"}', values: 0+0x60 0+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetNoLeader"}', value: 1 }] }
  - name: LinnetClicksShed
    interval: 1m
    input_series:
      - { series: 'linnet_clicks_shed_total', values: 0+0x60 5+5x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetClicksShed"}', value: 1 }] }
  - name: LinnetBackgroundWorkFailing
    interval: 1m
    input_series:
      - { series: 'linnet_background_failures_total', values: 0+0x60 5+5x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetBackgroundWorkFailing"}', value: 1 }] }
  # A certificate for 90 days, with two weeks left and then one day.
  - name: LinnetCertificateTrouble
    interval: 1m
    input_series:
      - { series: 'linnet_tls_expiry_time_seconds', values: 1200000+0x60 90000+0x59 }
      - { series: 'linnet_tls_life_left_percent', values: 15+0x60 1+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetCertificateTrouble"}', value: 1 }] }
  # One for six days, with two days left and then one.
  - name: LinnetCertificateTrouble
    interval: 1m
    input_series:
      - { series: 'linnet_tls_expiry_time_seconds', values: 172800+0x60 90000+0x59 }
      - { series: 'linnet_tls_life_left_percent', values: 33+0x60 16+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetCertificateTrouble"}', value: 1 }] }
  - name: LinnetCertificateTrouble
    interval: 1m
    input_series:
      - { series: 'linnet_tls_unusable_certificates', values: 0+0x60 1+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetCertificateTrouble"}', value: 1 }] }
  # Two hours of failure pass, and the next do not.
  - name: LinnetCertificateOrdersFailing
    interval: 1m
    input_series:
      - { series: 'linnet_acme_failing_hosts', values: 0+0x60 1+0x119 0+0x59 1+0x239 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 179m, expr: 'ALERTS{alertstate="firing"}', exp_samples: [] }
      - { eval_time: 430m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetCertificateOrdersFailing"}', value: 1 }] }
  # A backup at the start, one a day later, and no third.
  - name: LinnetBackupOld
    interval: 1m
    input_series:
      - { series: 'linnet_backup_time_seconds', values: 1+0x1439 86400+0x2300 }
    promql_expr_test:
      - { eval_time: 23h, expr: ALERTS, exp_samples: [] }
      - { eval_time: 57h, expr: ALERTS, exp_samples: [] }
      - { eval_time: 61h, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetBackupOld"}', value: 1 }] }
  # A new server, at hour 40, that never makes its first.
  - name: LinnetBackupOld
    interval: 1m
    input_series:
      - { series: 'linnet_backup_time_seconds', values: _x2400 0+0x180 }
    promql_expr_test:
      - { eval_time: 39h, expr: ALERTS, exp_samples: [] }
      - { eval_time: 41h, expr: 'ALERTS{alertstate="firing"}', exp_samples: [] }
      - { eval_time: 43h, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetBackupOld"}', value: 1 }] }
  - name: LinnetBackupFailing
    interval: 1m
    input_series:
      - { series: 'linnet_backup_failures_total', values: 0+0x60 1+0x59 }
    promql_expr_test:
      - { eval_time: 59m, expr: ALERTS, exp_samples: [] }
      - { eval_time: 110m, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: [{ labels: '{alertname="LinnetBackupFailing"}', value: 1 }] }
