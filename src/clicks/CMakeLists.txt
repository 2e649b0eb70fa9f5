linnet_library(clicks
  PUBLIC absl::flat_hash_map absl::node_hash_map absl::time linnet_base linnet_links
  PRIVATE PkgConfig::maxminddb PkgConfig::re2 PkgConfig::yaml
  EMBED ${UAP_CORE_RULES} ${AGENT_PATTERNS} ${MAIL_NETWORKS})
