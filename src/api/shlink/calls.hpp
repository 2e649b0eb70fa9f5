#pragma once

// The exchange outlives each answer.

#include "api/shlink/exchange.hpp"

namespace linnet::api::shlink {

Answer list_links(Exchange& exchange);
Answer create_link(Exchange& exchange);
Answer shorten(Exchange& exchange);
Answer get_link(Exchange& exchange);
Answer edit_link(Exchange& exchange);
Answer delete_link(Exchange& exchange);

Answer get_rules(Exchange& exchange);
Answer set_rules(Exchange& exchange);

Answer summarise_visits(Exchange& exchange);
Answer list_link_visits(Exchange& exchange);
Answer list_tag_visits(Exchange& exchange);
Answer list_domain_visits(Exchange& exchange);
Answer list_all_visits(Exchange& exchange);
Answer list_orphan_visits(Exchange& exchange);
Answer delete_link_visits(Exchange& exchange);
Answer delete_orphan_visits(Exchange& exchange);

Answer list_tags(Exchange& exchange);
Answer list_tag_stats(Exchange& exchange);
Answer rename_tag(Exchange& exchange);
Answer delete_tags(Exchange& exchange);

Answer list_domains(Exchange& exchange);
Answer edit_domain(Exchange& exchange);

}  // namespace linnet::api::shlink
