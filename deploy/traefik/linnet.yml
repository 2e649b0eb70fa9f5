# Linnet's routes, for Traefik's file provider. A change needs no restart.
http:
  routers:
    # Copy this router for each custom domain, under another name.
    linnet:
      rule: Host(`sho.rt`)
      entryPoints: [websecure]
      tls: { certResolver: letsencrypt }
      middlewares: [linnet]
      service: linnet

  middlewares:
    linnet:
      headers:
        # Linnet takes a proxy's id for a request as its own. An empty value removes the visitor's.
        customRequestHeaders: { X-Request-Id: "" }

  services:
    linnet:
      loadBalancer:
        servers: [{ url: "http://127.0.0.1:8080" }]
        serversTransport: linnet

  serversTransports:
    linnet:
      # Linnet closes a connection that has been idle for 75 seconds.
      forwardingTimeouts: { idleConnTimeout: 60s }
