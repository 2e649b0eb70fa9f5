// Short names for the types that `scripts/web check` generates from openapi.yaml. The server's build runs without
// the generated file, so only types may be imported from it.

import type { components, operations } from "../../generated/openapi";

type Schemas = components["schemas"];

type JsonOf<Message> = Message extends { content: { "application/json": infer Json } } ? Json : never;

/** An `operationId` in openapi.yaml. */
export type Operation = keyof operations;

/** The JSON that an operation takes, or `undefined` if it takes no body. */
export type Body<Name extends Operation> = [NonNullable<operations[Name]["requestBody"]>] extends [never]
  ? undefined
  : JsonOf<NonNullable<operations[Name]["requestBody"]>>;

type Responses<Name extends Operation> = operations[Name]["responses"];

/** The JSON that an operation answers with, by default when it has done its work. */
export type Answer<Name extends Operation, HttpStatus extends number = 200 | 201> = JsonOf<
  Responses<Name>[HttpStatus & keyof Responses<Name>]
>;

export type Page<Item> = Schemas["Page"] & { items: Item[] };

export type AuditEntry = Schemas["AuditEntry"];
export type BreakdownItem = Schemas["Breakdown"][number];
export type Caller = Schemas["Caller"];
export type CertificateStatus = Schemas["CertificateStatus"];
export type Challenge = Schemas["Challenge"];
export type Changes = Schemas["Changes"];
export type City = Stats["cities"][number];
export type Conditions = Schemas["Rule"]["if"];
export type Confirmation = Schemas["Confirmation"];
export type DnsStatus = Schemas["DnsStatus"];
export type Domain = Schemas["Domain"];
export type DomainStatus = Schemas["DomainStatus"];
export type EditReport = Schemas["EditReport"];
export type ErrorAnswer = Schemas["Error"];
export type ErrorCode = Schemas["ErrorCode"];
export type Finding = Schemas["Finding"];
export type HostRule = Schemas["HostRule"];
export type HostStatus = Schemas["HostStatus"];
export type ImportReport = Schemas["ImportReport"];
export type Interval = Stats["interval"];
export type Invitation = Schemas["Invitation"];
export type Key = Schemas["Key"];
export type Link = Schemas["Link"];
export type LinkFilter = NonNullable<Body<"editLinks">["filter"]>;
export type LinkName = Schemas["LinkName"];
export type MemberRole = Schemas["MemberRole"];
export type OwnInvitation = Schemas["OwnInvitation"];
export type OwnSession = Schemas["OwnSession"];
export type Passkey = Schemas["Passkey"];
export type PasskeyAssertion = Schemas["PasskeyAssertion"];
export type PasskeyRegistration = Schemas["PasskeyRegistration"];
export type Report = Schemas["Report"];
export type SharedReport = Schemas["Share"];
export type SharedStats = Schemas["SharedStats"];
export type Site = Answer<"getSite">;
export type Stats = Schemas["Stats"];
export type Status = Schemas["Status"];
export type TagCount = Answer<"listTags">["items"][number];
export type Totals = Schemas["Totals"];
export type User = Schemas["User"];
export type Webhook = Schemas["Webhook"];
export type WebhookEvent = Schemas["Event"];
export type Workspace = Schemas["Workspace"];

/** A click names its link, except in the list of one link's clicks. */
export type Click = Schemas["Click"] & Partial<LinkName>;

/** A field of `Stats` that breaks the clicks down, such as `countries`. */
export type Trait = { [Name in keyof Stats]-?: Stats[Name] extends BreakdownItem[] ? Name : never }[keyof Stats];
