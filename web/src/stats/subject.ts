import { apiUrl, linkUrl, type Query } from "../api/client";
import type { LinkName } from "../api/types";

/** The links that a page of stats is about, as the calls that ask about them. */
export interface Subject {
  /** For the names of files: the link's code, or the tag, domain or workspace. */
  name: string;
  /** The address's parameters that narrow it to some of the workspace's links. */
  narrowedBy: string[];
  statsUrl(query: Query): string;
  clicksUrl(query: Query): string;
  liveUrl(query: Query): string;
  /** Absent for one link. */
  topUrl?(query: Query): string;
}

export const oneLink = (link: LinkName): Subject => ({
  name: link.short_code,
  narrowedBy: [],
  statsUrl: (query) => linkUrl(link, "/stats", query),
  clicksUrl: (query) => linkUrl(link, "/clicks", query),
  liveUrl: (query) => apiUrl("stats/live", { code: link.short_code, domain: link.domain, ...query }),
});

/** Those of the workspace, or only those with a tag or on a domain. */
export const linksIn = (workspace: string, scope: { tag?: string; domain?: string }): Required<Subject> => ({
  name: [scope.tag, scope.domain].filter(Boolean).join(" ") || workspace,
  narrowedBy: (["tag", "domain"] as const).filter((parameter) => scope[parameter]),
  statsUrl: (query) => apiUrl("stats", { ...scope, ...query }),
  clicksUrl: (query) => apiUrl("clicks", { ...scope, ...query }),
  liveUrl: (query) => apiUrl("stats/live", { ...scope, ...query }),
  topUrl: (query) => apiUrl("stats/top", { ...scope, ...query }),
});
