import { apiUrl, linkUrl, type Query } from "../api/client";
import type { LinkName } from "../api/types";

/** The links that a page of stats is about, as the calls that ask about them. */
export interface Subject {
  statsUrl(query: Query): string;
  clicksUrl(query: Query): string;
  liveUrl(query: Query): string;
  /** Absent for one link. */
  topUrl?(query: Query): string;
}

export const oneLink = (link: LinkName): Subject => ({
  statsUrl: (query) => linkUrl(link, "/stats", query),
  clicksUrl: (query) => linkUrl(link, "/clicks", query),
  liveUrl: (query) => apiUrl("stats/live", { code: link.short_code, domain: link.domain, ...query }),
});

/** Those of the workspace, or only those with a tag or on a domain. */
export const linksIn = (scope: { tag?: string; domain?: string }): Required<Subject> => ({
  statsUrl: (query) => apiUrl("stats", { ...scope, ...query }),
  clicksUrl: (query) => apiUrl("clicks", { ...scope, ...query }),
  liveUrl: (query) => apiUrl("stats/live", { ...scope, ...query }),
  topUrl: (query) => apiUrl("stats/top", { ...scope, ...query }),
});
