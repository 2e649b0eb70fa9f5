apiVersion: 1
providers:
  - name: linnet
    options: { path: /etc/grafana/dashboards }
