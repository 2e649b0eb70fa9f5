vcl 4.1;

# Varnish in front of Linnet, with cdn.kind = "http".
#
# By default, Varnish answers 503 for a Location of over 8 KiB. Linnet's may have 48: a target of 16, and a
# forwarded query. VCL cannot raise that limit, so start varnishd with:
#
#   -p http_req_hdr_len=32k -p http_resp_hdr_len=64k -p http_resp_size=64k
#   -p workspace_client=256k -p workspace_backend=256k

backend linnet {
  .host = "127.0.0.1";
  .port = "8080";
}

# The addresses of Linnet's workers. If a proxy on this machine passes visitors' requests on, it must refuse PURGE.
acl purgers {
  "127.0.0.1";
}

sub vcl_recv {
  if (req.method == "PURGE") {
    if (client.ip !~ purgers) {
      return (synth(403));
    }
    # By its tag, which covers every query that the link was asked for with.
    ban("obj.http.Surrogate-Key == " + req.http.Surrogate-Key);
    return (synth(200));
  }
}
