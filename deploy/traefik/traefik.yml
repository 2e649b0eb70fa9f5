# Traefik 3 in front of Linnet. This file and linnet.yml go in /etc/traefik.
entryPoints:
  web:
    address: ":80"
    http:
      redirections:
        entryPoint: { to: websecure }
  websecure:
    address: ":443"
    transport:
      # The default of a minute would cut a large import short.
      respondingTimeouts: { readTimeout: 1h }
    # Traefik drops the hops before it. Behind a CDN, list the CDN's ranges here to keep them.
    # forwardedHeaders: { trustedIPs: [198.51.100.0/24] }

certificatesResolvers:
  letsencrypt:
    acme:
      storage: /etc/traefik/acme.json
      httpChallenge: { entryPoint: web }

providers:
  file:
    filename: /etc/traefik/linnet.yml
