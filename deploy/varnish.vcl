vcl 4.1;

# Varnish in front of Linnet, with cdn.kind = "http".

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
