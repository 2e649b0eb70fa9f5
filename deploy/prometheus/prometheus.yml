# For nodes with metrics.listen on port 9464. The rules expect the job's name.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: linnet
    static_configs:
      - targets: [linnet:9464, worker:9464]
