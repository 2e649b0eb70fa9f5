openapi: 3.1.0
info:
  title: Linnet
  version: 0.1.0
  summary: A self-hosted URL shortener.
  description: |
    Bodies are UTF-8 JSON of up to 1 MiB (16 MiB for bulk calls), nested at most 32 deep. An unknown field or
    query parameter is an error that names it. Times are RFC 3339, with any offset going in and UTC coming
    out, to the millisecond. Answers may gain fields, and `status` and `scan_status` may gain values. Each has an
    `X-Request-Id`, which is also in the log.

    Each call's `x-needs` is the right that its caller must have; docs/reference/accounts.md says which roles have
    which. Each takes `?workspace=`, and what is another workspace's is 404. Any may answer 429, by the limits in
    docs/reference/safety.md, and each create takes a solved challenge as `altcha` at the top of its body.

    The calls below `/me/` are for users, and give 403 to a key. In a workspace that requires a second factor, a user
    who has none gets 403 `SECOND_FACTOR_NOT_SET_UP` from every call that needs more than `known`.

    Stats, raw clicks and the live stream take filters, from `country` to `utm_content`, with up to 100 values in all.
    A repeated filter means "or", and different ones mean "and". A value is written as its breakdown shows it. An
    empty one is ignored, and `(other)` is refused. If the period has clicks that are no longer kept in enough detail
    for a filter, the call gets 400 `NOT_ANSWERABLE`, with `answerable_from`.

    With an `https` base URL, a call that comes over plain HTTP, and not through a trusted proxy, gets 403 `FORBIDDEN`
    if it has a key, a token, the session's cookie or a `password`. So do signing in, joining, resetting a password
    and creating the first admin. The secret is not checked, and the message names the `https` URL.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: http://127.0.0.1:8080
security:
  - key: []
  - cookie: []

paths:
  /api/v1/urls:
    parameters:
      - $ref: "#/components/parameters/domain"
      - $ref: "#/components/parameters/workspace"
    post:
      operationId: createLink
      x-needs: create
      summary: Create a link
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/NewLink"
                - properties:
                    altcha: { $ref: "#/components/schemas/SolvedChallenge" }
            example: { long_url: "https://example.com/spring", custom_alias: spring, tags: [sale] }
      responses: &created
        "200": { $ref: "#/components/responses/Reused" }
        "201": { $ref: "#/components/responses/Created" }
        "400": &error { $ref: "#/components/responses/Error" }
        "401": *error
        "403": *error
        "409": *error
        "413": *error
        "422": *error
        "503": *error
    get:
      operationId: listLinks
      x-needs: read
      summary: List links
      description: |
        Every order pages through every match. A page is shorter than `limit` if its links take over 4 MB, so go by
        `next_cursor`. In a workspace of over 2,000 links, the first search waits for an index to be built.
      parameters:
        - name: sort
          in: query
          description: |
            `clicks` has the most clicked first, and ties newest first. In a workspace of over 2,000 links, that order may
            lag by a minute. `code` ignores ASCII letter case.
          schema: { enum: [newest, oldest, code, clicks], default: newest }
        - &search
          name: q
          in: query
          description: |
            Up to 16 words, which must all be found, in any order and whatever their letter case and accents, in a link's
            code, aliases, title, tags, notes, `external_id` or destinations. A word that is one of the caller's domains also
            matches the links on it. A word that is a link's short URL, as it was pasted, matches just that link.
          schema: { type: string }
        - $ref: "#/components/parameters/tag"
        - &status
          name: status
          in: query
          description: Without this, all but the deleted.
          schema: { $ref: "#/components/schemas/Status" }
        - &externalId
          name: external_id
          in: query
          description: Only the link that has exactly this one.
          schema: { type: string, minLength: 1 }
        - { name: count, in: query, description: "Add `total`.", schema: { type: boolean } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties:
                      items: { type: array, items: { $ref: "#/components/schemas/Link" } }
                      total: { type: integer, description: "With `count`: how many links match, on all pages." }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/urls/bulk:
    post:
      operationId: createLinks
      x-needs: create
      summary: Create up to 1000 links
      description: |
        Each item succeeds or fails alone. Under an idempotency key, each position in `items` is remembered by
        itself: a repeat creates only the missing items, and may correct those that were refused. If it
        differs in an item that was created, the whole call is refused with 422.
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
        - $ref: "#/components/parameters/domain"
        - $ref: "#/components/parameters/workspace"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [items]
              properties:
                items: { type: array, maxItems: 1000, items: { $ref: "#/components/schemas/NewLink" } }
                altcha: { $ref: "#/components/schemas/SolvedChallenge" }
            example: { items: [{ long_url: "https://example.com/a" }, { long_url: "ftp://example.com/refused" }] }
      responses:
        "200": { $ref: "#/components/responses/LinksOrErrors" }
        "400": *error
        "401": *error
        "403": *error
        "413": *error
        "422": *error
        "503": *error

  /api/v1/urls/edit:
    post:
      operationId: editLinks
      x-needs: edit
      summary: Edit, delete or restore many links
      description: |
        Give `filter` or `codes`, and then `changes`, `replace_host` or both, or else `action`. Each link succeeds or
        fails alone. It is checked against the filter again, and changed from its newest version, within its own write.
        An outage stops the call with 503 and the counts so far, and a repeat is safe.
      parameters:
        - name: domain
          in: query
          description: The host of the `codes` that are not whole short URLs.
          schema: { type: string }
        - $ref: "#/components/parameters/prefer"
        - $ref: "#/components/parameters/workspace"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                filter:
                  type: object
                  description: As in the list of links. An empty one matches all but the deleted.
                  properties:
                    q: { type: string }
                    tag: { type: string }
                    status: { $ref: "#/components/schemas/Status" }
                    domain: { type: string }
                    external_id: { type: string }
                codes: { type: array, maxItems: 1000, items: { type: string }, description: Codes or whole short URLs. }
                changes:
                  $ref: "#/components/schemas/Changes"
                  description: As for one link, but without `aliases`, and `external_id` can only be cleared.
                replace_host:
                  type: object
                  description: In every destination whose host is exactly `from`. The result is checked as any target is.
                  required: [from, to]
                  properties: { from: { type: string }, to: { type: string } }
                action: { enum: [delete, restore] }
                dry_run: { type: boolean, description: "Change nothing, and report what would change." }
                as_of:
                  type: string
                  format: date-time
                  description: Leave out the links that were created after this. Pass the dry run's.
            example: { filter: { tag: sale }, changes: { add_tags: [spring] }, dry_run: true }
      responses:
        "200": { $ref: "#/components/responses/EditReport" }
        "202": { $ref: "#/components/responses/EditStarted" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "413": *error
        "429": *error
        "503": *error

  /api/v1/edits/{id}:
    get:
      operationId: getEdit
      x-needs: edit
      summary: See how far an edit of many links has come
      description: Only the node that took the edit knows it, and not after a restart.
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
        - $ref: "#/components/parameters/workspace"
      responses:
        "200":
          description: The report so far. One that failed also has `error` and `message`.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/EditReport"
                  - oneOf:
                      - { required: [state], properties: { state: { enum: [running, done] } } }
                      - allOf:
                          - { required: [state], properties: { state: { const: failed } } }
                          - $ref: "#/components/schemas/Error"
        "401": *error
        "403": *error
        "404": *error

  /api/v1/tags:
    get:
      operationId: listTags
      x-needs: read
      summary: List the tags that are in use
      description: Tags that differ only in letter case are one entry, in the spelling that most links have.
      parameters:
        - $ref: "#/components/parameters/workspace"
      responses:
        "200":
          description: All of them, on one page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [tag, links]
                      properties: { tag: { type: string }, links: { type: integer } }
                  next_cursor: { type: "null" }
        "401": *error
        "403": *error
        "503": *error

  /api/v1/tags/{tag}:
    parameters:
      - { name: tag, in: path, required: true, description: "Percent-encoded, in any case.", schema: { type: string } }
      - $ref: "#/components/parameters/prefer"
      - $ref: "#/components/parameters/workspace"
    patch:
      operationId: renameTag
      x-needs: edit
      summary: Rename a tag, or merge it into another
      description: Deleted links are changed too. 404 if no link has the tag.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: { type: string, minLength: 1, maxLength: 64 }
            example: { name: offers }
      responses:
        "200": { $ref: "#/components/responses/EditReport" }
        "202": { $ref: "#/components/responses/EditStarted" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "413": *error
        "429": *error
        "503": *error
    delete:
      operationId: deleteTag
      x-needs: edit
      summary: Take a tag off every link
      description: Deleted links are changed too. 404 if no link has the tag.
      responses:
        "202": { $ref: "#/components/responses/EditStarted" }
        "204": { description: No link has it any more. }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "429": *error
        "503": *error

  /api/v1/aliases/{alias}:
    get:
      operationId: checkAlias
      x-needs: create
      summary: Ask whether an alias is free
      description: It reserves nothing, and it is not for anonymous callers.
      parameters:
        - { name: alias, in: path, required: true, schema: { type: string } }
        - $ref: "#/components/parameters/domain"
        - $ref: "#/components/parameters/workspace"
      responses:
        "200":
          description: With the error that a create would get, if any.
          content:
            application/json:
              schema:
                type: object
                required: [alias, available, error, message]
                properties:
                  alias: { type: string }
                  available: { type: boolean }
                  error: { oneOf: [{ $ref: "#/components/schemas/ErrorCode" }, { type: "null" }] }
                  message: { type: [string, "null"] }
                  restorable: { $ref: "#/components/schemas/Restorable" }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/import:
    post:
      operationId: importLinks
      x-needs: edit
      summary: Import links from a file
      description: |
        The body is the file, of up to 4 GiB, and its format is told from its content. A row fails alone. An error
        that ends the import also has the report so far, with the file's `headers`. docs/reference/import-export.md
        has the formats and the rules.
      parameters:
        - { name: dry_run, in: query, description: Change nothing., schema: { type: boolean } }
        - name: on_conflict
          in: query
          description: For a code that is here already.
          schema: { enum: [report, update], default: report }
        - { name: tz, in: query, description: Of the dates that have no zone., schema: { type: string, default: UTC } }
        - name: date_order
          in: query
          description: For dates such as 01/02/2024. With `auto`, the file's other dates must settle it.
          schema: { enum: [auto, dmy, mdy], default: auto }
        - name: trust_targets
          in: query
          description: "For admins: keep intranet, `ftp:` and chained targets."
          schema: { type: boolean }
        - name: domain
          in: query
          description: For rows whose own is not registered. By default, the workspace's `default_domain`.
          schema: { type: string }
        - { name: map_domain, in: query, description: "`OLD=NEW`, with commas between.", schema: { type: string } }
        - name: columns
          in: query
          description: A JSON object from a field to its column's header or number. An empty text leaves it out.
          schema: { type: string }
        - $ref: "#/components/parameters/prefer"
        - $ref: "#/components/parameters/workspace"
      requestBody:
        required: true
        content:
          "*/*":
            schema: { type: string, format: binary }
            example: "url,code\nhttps://example.com/menu,menu\n"
      responses:
        "200":
          description: The report.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ImportReport"
        "202":
          description: With `Prefer`, once the file has arrived.
          content:
            application/json:
              schema: { type: object, required: [id, url], properties: { id: { type: string }, url: { type: string } } }
        "400": *error
        "401": *error
        "403": *error
        "413": *error
        "429": *error
        "503": *error

  /api/v1/imports/{id}:
    get:
      operationId: getImport
      x-needs: edit
      summary: See how far an import has come
      description: Only the node that took the file knows it, until that node restarts or has had 50 more.
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
        - $ref: "#/components/parameters/workspace"
      responses:
        "200":
          description: The report so far. One that failed also has `error` and `message`.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/ImportReport"
                  - required: [state, progress]
                    properties:
                      state: { enum: [running, done, failed] }
                      progress: { type: number, minimum: 0, maximum: 1 }
                  - oneOf:
                      - { required: [state], properties: { state: { enum: [running, done] } } }
                      - allOf:
                          - { required: [state], properties: { state: { const: failed } } }
                          - $ref: "#/components/schemas/Error"
        "401": *error
        "403": *error
        "404": *error

  /api/v1/export:
    get:
      operationId: exportLinks
      x-needs: read
      summary: Download links, oldest first
      description: Both formats have each link's `notes`, which are meant only for the team.
      parameters:
        - { name: format, in: query, schema: { enum: [csv, jsonl], default: csv } }
        - *search
        - $ref: "#/components/parameters/tag"
        - *status
        - *externalId
        - $ref: "#/components/parameters/domainFilter"
        - $ref: "#/components/parameters/workspace"
      responses:
        "200":
          description: It is streamed. If the store fails midway, the connection is cut.
          content:
            text/csv: { schema: { type: string } }
            application/jsonl: { schema: { type: string } }
        "400": *error
        "401": *error
        "403": *error
        "503": *error

  /api/v1/lookup:
    post:
      operationId: lookUpLinks
      x-needs: read
      summary: Get up to 1000 links
      parameters:
        - $ref: "#/components/parameters/domain"
        - $ref: "#/components/parameters/workspace"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [codes]
              properties:
                codes: { type: array, maxItems: 1000, items: { type: string } }
            example: { codes: [spring, unknown] }
      responses:
        "200": { $ref: "#/components/responses/LinksOrErrors" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "413": *error
        "503": *error

  /api/v1/urls/{code}:
    parameters: &oneLink
      - $ref: "#/components/parameters/code"
      - $ref: "#/components/parameters/domain"
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: getLink
      x-needs: read
      summary: Get a link
      responses:
        "200": { $ref: "#/components/responses/Link" }
        "401": *error
        "403": *error
        "404": *error
        "410": *error
        "503": *error
    patch:
      operationId: editLink
      x-needs: edit
      summary: Edit a link
      description: |
        Fields that are left out stay. `null` clears one, and sets `redirect_type` back to the default. An
        empty string also clears `notes`. The code and the domain cannot change. The next visit after the answer
        sees the change.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Changes" }
            example: { title: Spring sale, expires_at: null, status: disabled }
      responses:
        "200": { $ref: "#/components/responses/Link" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "410": *error
        "412": *error
        "413": *error
        "503": *error
    delete:
      operationId: deleteLink
      x-needs: edit
      summary: Delete a link
      description: Its code never goes to another link, and it can be restored.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      responses:
        "204": { description: Deleted. }
        "401": *error
        "403": *error
        "404": *error
        "410": *error
        "412": *error
        "503": *error

  /api/v1/urls/{code}/restore:
    parameters: *oneLink
    post:
      operationId: restoreLink
      x-needs: edit
      summary: Undo a delete
      description: A link that is not deleted stays as it is.
      responses:
        "200": { $ref: "#/components/responses/Link" }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/urls/{code}/duplicate:
    parameters: *oneLink
    post:
      operationId: duplicateLink
      x-needs: edit
      summary: Create a link like this one
      description: |
        The new link has the original's fields, its password and domain included, but not its aliases, `external_id` or
        clicks, nor an expiry that has passed. The body overrides any of them, and `null` clears one. The new link is
        checked as in a create. A quarantined or banned link cannot be duplicated (403).
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/CreateOptions"
                - properties:
                    long_url: { $ref: "#/components/schemas/Target" }
                    altcha: { $ref: "#/components/schemas/SolvedChallenge" }
            example: { title: Autumn sale }
      responses:
        "200": { $ref: "#/components/responses/Reused" }
        "201": { $ref: "#/components/responses/Created" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "410": *error
        "413": *error
        "422": *error
        "503": *error

  /api/v1/urls/{code}/move:
    parameters: *oneLink
    post:
      operationId: moveLink
      x-needs: manage
      summary: Move a link to another workspace
      description: |
        The link must be on the server's default domain, and the caller must manage both workspaces. It is checked again
        as a new link of the other workspace, which never lifts a ban or a quarantine. Its totals and aliases go with it.
        Its earlier clicks and audit entries stay, and each workspace's log gets a `link.moved`.
      parameters:
        - $ref: "#/components/parameters/ifMatch"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [workspace]
              properties:
                workspace: { type: string, description: Its name. The link's own changes nothing. }
            example: { workspace: default }
      responses:
        "200": { $ref: "#/components/responses/Link" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "410": *error
        "412": *error
        "413": *error
        "503": *error

  /api/v1/urls/{code}/stats:
    parameters: *oneLink
    get:
      operationId: linkStats
      x-needs: read
      summary: A link's clicks, over time and broken down
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/interval"
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/statsFormat"
        - $ref: "#/components/parameters/breakdown"
        - $ref: "#/components/parameters/country"
        - $ref: "#/components/parameters/region"
        - $ref: "#/components/parameters/city"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/browser"
        - $ref: "#/components/parameters/system"
        - $ref: "#/components/parameters/referrer"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/variant"
        - $ref: "#/components/parameters/utmSource"
        - $ref: "#/components/parameters/utmMedium"
        - $ref: "#/components/parameters/utmCampaign"
        - $ref: "#/components/parameters/utmTerm"
        - $ref: "#/components/parameters/utmContent"
      responses:
        "200": { $ref: "#/components/responses/Stats" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "410": *error
        "503": *error

  /api/v1/urls/{code}/clicks:
    parameters: *oneLink
    get:
      operationId: listClicks
      x-needs: read
      summary: A link's raw clicks, newest first
      description: Without `from` and `to`, all that are kept. Bots' are among them.
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/clicksFormat"
        - $ref: "#/components/parameters/country"
        - $ref: "#/components/parameters/region"
        - $ref: "#/components/parameters/city"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/browser"
        - $ref: "#/components/parameters/system"
        - $ref: "#/components/parameters/referrer"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/variant"
        - $ref: "#/components/parameters/utmSource"
        - $ref: "#/components/parameters/utmMedium"
        - $ref: "#/components/parameters/utmCampaign"
        - $ref: "#/components/parameters/utmTerm"
        - $ref: "#/components/parameters/utmContent"
      responses:
        "200":
          description: One page, or the whole file, which has a column for each of a click's fields.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/Click" } } }
                  - $ref: "#/components/schemas/ClickPage"
            text/csv:
              schema: { $ref: "#/components/schemas/Spreadsheet" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "410": *error
        "503": *error
    delete:
      operationId: eraseClicks
      x-needs: manage
      summary: Erase a link's clicks, for good
      description: They leave every figure, the workspace's too. The link may be a deleted one.
      responses:
        "204": { description: Erased. }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/clicks:
    get:
      operationId: workspaceClicks
      x-needs: read
      summary: The raw clicks of a workspace, or of its links with a tag or on a domain, newest first
      description: Without `from` and `to`, all that are kept. Bots' are among them.
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/domainFilter"
        - $ref: "#/components/parameters/workspace"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/clicksFormat"
        - $ref: "#/components/parameters/country"
        - $ref: "#/components/parameters/region"
        - $ref: "#/components/parameters/city"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/browser"
        - $ref: "#/components/parameters/system"
        - $ref: "#/components/parameters/referrer"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/variant"
        - $ref: "#/components/parameters/utmSource"
        - $ref: "#/components/parameters/utmMedium"
        - $ref: "#/components/parameters/utmCampaign"
        - $ref: "#/components/parameters/utmTerm"
        - $ref: "#/components/parameters/utmContent"
      responses:
        "200":
          description: One page, or the whole file, which has the columns of a link's file and then `short_url`.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties:
                      items:
                        type: array
                        items:
                          allOf:
                            - $ref: "#/components/schemas/LinkName"
                            - $ref: "#/components/schemas/Click"
                  - $ref: "#/components/schemas/ClickPage"
            text/csv:
              schema: { $ref: "#/components/schemas/Spreadsheet" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/stats:
    get:
      operationId: workspaceStats
      x-needs: read
      summary: The clicks of a workspace, or of its links with a tag or on a domain
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/interval"
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/domainFilter"
        - $ref: "#/components/parameters/workspace"
        - $ref: "#/components/parameters/compare"
        - $ref: "#/components/parameters/statsFormat"
        - $ref: "#/components/parameters/breakdown"
        - $ref: "#/components/parameters/country"
        - $ref: "#/components/parameters/region"
        - $ref: "#/components/parameters/city"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/browser"
        - $ref: "#/components/parameters/system"
        - $ref: "#/components/parameters/referrer"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/variant"
        - $ref: "#/components/parameters/utmSource"
        - $ref: "#/components/parameters/utmMedium"
        - $ref: "#/components/parameters/utmCampaign"
        - $ref: "#/components/parameters/utmTerm"
        - $ref: "#/components/parameters/utmContent"
      responses:
        "200": { $ref: "#/components/responses/Stats" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/stats/top:
    get:
      operationId: topLinks
      x-needs: read
      summary: The most clicked links, deleted ones included
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/domainFilter"
        - $ref: "#/components/parameters/workspace"
        - $ref: "#/components/parameters/rankingLimit"
        - name: format
          in: query
          description: "`csv` has the columns `short_url`, `title` and `clicks`."
          schema: { enum: [json, csv], default: json }
        - $ref: "#/components/parameters/country"
        - $ref: "#/components/parameters/region"
        - $ref: "#/components/parameters/city"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/browser"
        - $ref: "#/components/parameters/system"
        - $ref: "#/components/parameters/referrer"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/variant"
        - $ref: "#/components/parameters/utmSource"
        - $ref: "#/components/parameters/utmMedium"
        - $ref: "#/components/parameters/utmCampaign"
        - $ref: "#/components/parameters/utmTerm"
        - $ref: "#/components/parameters/utmContent"
      responses:
        "200":
          description: Most clicked first. There is no next page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Period"
                  - required: [items, next_cursor]
                    properties:
                      items:
                        type: array
                        items:
                          allOf:
                            - $ref: "#/components/schemas/LinkName"
                            - required: [status, clicks]
                              properties:
                                status: { $ref: "#/components/schemas/Status" }
                                clicks: { type: integer, description: In the period. }
                      next_cursor: { type: "null" }
            text/csv:
              schema: { $ref: "#/components/schemas/Spreadsheet" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/stats/trends:
    post:
      operationId: getTrends
      x-needs: read
      summary: The daily clicks of up to 100 links, for the last 14 days
      parameters:
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/workspace"
        - $ref: "#/components/parameters/country"
        - $ref: "#/components/parameters/region"
        - $ref: "#/components/parameters/city"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/browser"
        - $ref: "#/components/parameters/system"
        - $ref: "#/components/parameters/referrer"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/variant"
        - $ref: "#/components/parameters/utmSource"
        - $ref: "#/components/parameters/utmMedium"
        - $ref: "#/components/parameters/utmCampaign"
        - $ref: "#/components/parameters/utmTerm"
        - $ref: "#/components/parameters/utmContent"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [links]
              properties:
                links:
                  type: array
                  maxItems: 100
                  items: { type: object, properties: { code: { type: string }, domain: { type: string } } }
            example: { links: [{ code: spring }] }
      responses:
        "200":
          description: For each link in order, its counts with today last, or null if there is no such link.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: { type: array, items: { type: [array, "null"], items: { type: integer } } }
        "400": *error
        "401": *error
        "403": *error
        "503": *error

  /api/v1/stats/missed:
    get:
      operationId: missedCodes
      x-needs: read
      summary: Visits to codes that no link has
      description: For every UTC day that the period touches. The default domain's are for admins only. It takes no filter.
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/domain"
        - $ref: "#/components/parameters/rankingLimit"
      responses:
        "200":
          description: Most frequent first. There is no next page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Period"
                  - required: [visits, items, next_cursor]
                    properties:
                      visits: { type: integer, description: "To all unknown codes, listed or not." }
                      items:
                        type: array
                        items:
                          required: [code, visits]
                          properties:
                            code: { type: string }
                            visits: { type: integer }
                      next_cursor: { type: "null" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/stats/live:
    get:
      operationId: liveClicks
      x-needs: read
      summary: Clicks as they happen, as server-sent events
      description: |
        Each message's data is a `Click` with the fields of `LinkName`. Past 2,500 clicks a second, or if the
        client reads too slowly, an event named `skipped` says how many were left out, as `{"clicks": 12}`. A
        comment comes after 10 quiet seconds. Nothing is replayed. At most 256 streams can be open.
      parameters:
        - name: code
          in: query
          description: Only this link's.
          schema: { type: string }
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/domainFilter"
        - $ref: "#/components/parameters/workspace"
        - $ref: "#/components/parameters/country"
        - $ref: "#/components/parameters/region"
        - $ref: "#/components/parameters/city"
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/browser"
        - $ref: "#/components/parameters/system"
        - $ref: "#/components/parameters/referrer"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/variant"
        - $ref: "#/components/parameters/utmSource"
        - $ref: "#/components/parameters/utmMedium"
        - $ref: "#/components/parameters/utmCampaign"
        - $ref: "#/components/parameters/utmTerm"
        - $ref: "#/components/parameters/utmContent"
      responses:
        "200":
          description: The stream, which ends when the server stops.
          content:
            text/event-stream:
              schema: { type: string }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "410": *error
        "503": *error

  /api/v1/shares:
    parameters:
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: listShares
      x-needs: edit
      summary: List shared reports, newest first
      description: A key that is limited to a domain sees only the reports on that domain.
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/Share" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
        "503": *error
    post:
      operationId: createShare
      x-needs: edit
      summary: Share a read-only report on a link, a tag, a domain or the workspace
      description: |
        With none of `code`, `tag` and `domain`, it is on the workspace. A workspace can have 1,000.
        docs/reference/shared-reports.md says what a report shows.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                code: { type: [string, "null"], description: The link to report on. Not with `tag`. }
                tag: { type: [string, "null"], description: The tag to report on. Some link must have it. }
                domain:
                  type: [string, "null"]
                  description: |
                    Alone, the host to report on. With `code`, the domain that the code is on. With `tag`, the only
                    domain whose links count.
                name: { type: [string, "null"], maxLength: 200, description: The report's heading. }
                password: { type: [string, "null"], writeOnly: true, description: What its readers must give. }
                expires_at: { type: [string, "null"], format: date-time }
            example: { name: Spring campaign }
      responses:
        "201":
          description: "The report, with `token` and `url` this once."
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Share"
                  - required: [token, url]
                    properties:
                      token: { type: string }
                      url: { type: string, description: "The report's page, which is `/app/shared/` and the token." }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "410": *error
        "503": *error

  /api/v1/shares/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/workspace"
    delete:
      operationId: deleteShare
      x-needs: edit
      summary: Revoke a shared report
      responses:
        "204": { description: Its token now gets 404. }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/shared/{token}/stats:
    get:
      operationId: sharedStats
      x-needs: none
      summary: A shared report's figures
      security: []
      description: |
        It goes by whole days, and takes no filter. A missing or wrong password gets 401, and many wrong ones 429. A
        report that has expired gets 410. One that was revoked, or whose link was deleted or moved, gets 404.
      parameters:
        - { name: token, in: path, required: true, schema: { type: string } }
        - name: from
          in: query
          description: A date in `tz`. By default, the period is the 30 days that end with `to`.
          schema: { type: string, format: date }
        - name: to
          in: query
          description: A date in `tz`, which is included. The default is today.
          schema: { type: string, format: date }
        - $ref: "#/components/parameters/tz"
        - { name: interval, in: query, schema: { enum: [day, month], default: day } }
        - $ref: "#/components/parameters/compare"
        - name: X-Share-Password
          in: header
          description: The report's password, if it has one, as UTF-8 bytes.
          schema: { type: string }
      responses:
        "200":
          description: The period's figures.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/SharedStats" }
        "400": *error
        "401": *error
        "404": *error
        "410": *error
        "429": *error
        "503": *error

  /api/v1/urls/{code}/qr:
    parameters: *oneLink
    get:
      operationId: qrCode
      x-needs: read
      summary: A link's QR code
      description: |
        It holds the short URL and `?qr`, so that its clicks have the source `qr`. `marker=false` leaves that out.
      parameters:
        - { name: format, in: query, schema: { enum: [svg, png], default: svg } }
        - { name: size, in: query, schema: { type: integer, minimum: 64, maximum: 2048, default: 512 } }
        - { name: marker, in: query, schema: { type: boolean, default: true } }
      responses:
        "200":
          description: The image.
          content:
            image/svg+xml: { schema: { type: string } }
            image/png: { schema: { type: string, format: binary } }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "410": *error
        "503": *error

  /api/v1/urls/{code}/history:
    parameters: *oneLink
    get:
      operationId: linkHistory
      x-needs: read
      summary: A link's entries in the audit log, newest first
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/audit:
    parameters:
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: auditLog
      x-needs: manage
      summary: Every change in the workspace, newest first
      description: |
        Changes to users and workspaces are in the first workspace's log.
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
        "503": *error

  /api/v1/me:
    parameters:
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: describeCaller
      x-needs: known
      summary: Who the caller is
      responses:
        "200":
          description: The caller.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Caller" }
        "401": *error
    patch:
      operationId: editCaller
      x-needs: known
      summary: Change the signed-in user's name or password
      description: |
        A new password needs `current_password`, and ends all of their sessions.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: { type: [string, "null"] }
                password: { type: string, minLength: 8 }
                current_password: { type: string }
            example: { name: Ada }
      responses:
        "200":
          description: The user.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/User" }
        "400": *error
        "401": *error
        "403": *error
        "429": *error
        "503": *error

  /api/v1/me/email-proofs:
    post:
      operationId: askForEmailProof
      x-needs: known
      summary: Mail a link that proves the user's address
      description: |
        The link is `/app/verify#TOKEN`, and works for a day. 409 if mail is off, or the address is proven already.
      responses:
        "202": { description: The mail is queued. }
        "401": *error
        "403": *error
        "409": *error
        "429": *error
        "503": *error

  /api/v1/me/email-proofs/confirm:
    post:
      operationId: confirmEmailProof
      x-needs: known
      summary: Prove the user's address with a mailed token
      description: |
        Only the user who asked for the mail can use its token. They keep everything, and every other account under the
        address is shut out. 409 if another account has proven it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token]
              properties:
                token: { type: string, description: "What follows the `#` in the mailed link." }
            example: { token: from-the-mail }
      responses:
        "200":
          description: The user.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/User" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error

  /api/v1/me/invitations:
    get:
      operationId: listOwnInvitations
      x-needs: known
      summary: List the open invitations to the user's proven address
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/OwnInvitation" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
        "503": *error

  /api/v1/me/invitations/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    delete:
      operationId: declineInvitation
      x-needs: known
      summary: Decline an invitation
      responses:
        "204": { description: Declined. }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/me/invitations/{id}/accept:
    parameters:
      - $ref: "#/components/parameters/id"
    post:
      operationId: acceptInvitation
      x-needs: known
      summary: Accept an invitation, without its link
      responses:
        "200":
          description: The user who joined.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/JoinedUser" }
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error

  /api/v1/me/totp:
    get:
      operationId: getTotp
      x-needs: known
      summary: Whether the user has an authenticator app
      responses:
        "200":
          description: Its state.
          content:
            application/json:
              schema:
                type: object
                required: [is_on, recovery_codes_left]
                properties:
                  is_on: { type: boolean }
                  recovery_codes_left: { type: integer }
        "401": *error
        "403": *error
        "503": *error
    post:
      operationId: startTotp
      x-needs: known
      summary: Begin to set up an authenticator app
      requestBody: &confirmed
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Confirmation" }
            example: { current_password: a long passphrase }
      responses:
        "200":
          description: What the app needs. TOTP is off until a code confirms it.
          content:
            application/json:
              schema:
                type: object
                required: [secret, uri]
                properties:
                  secret: { type: string, description: In Base32. }
                  uri: { type: string, description: "An `otpauth:` URI, for a QR code." }
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "429": *error
        "503": *error
    delete:
      operationId: removeTotp
      x-needs: known
      summary: Turn the authenticator app off
      requestBody: *confirmed
      responses:
        "204": { description: It is off. }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "429": *error
        "503": *error

  /api/v1/me/totp/confirm:
    post:
      operationId: confirmTotp
      x-needs: known
      summary: Turn the authenticator app on, with its first code
      description: |
        A wrong code gets 400. A user's first second factor ends their other sessions.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code]
              properties:
                code: { type: string }
            example: { code: "123456" }
      responses:
        "200":
          description: Ten recovery codes, this once. Any earlier ones stop working.
          content:
            application/json:
              schema:
                type: object
                required: [recovery_codes]
                properties:
                  recovery_codes: { $ref: "#/components/schemas/RecoveryCodes" }
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "429": *error
        "503": *error

  /api/v1/me/recovery-codes:
    post:
      operationId: renewRecoveryCodes
      x-needs: known
      summary: Replace the recovery codes
      description: |
        409 if the user has no second factor.
      requestBody: *confirmed
      responses:
        "200":
          description: Ten recovery codes, this once. Any earlier ones stop working.
          content:
            application/json:
              schema:
                type: object
                required: [recovery_codes]
                properties:
                  recovery_codes: { $ref: "#/components/schemas/RecoveryCodes" }
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "429": *error
        "503": *error

  /api/v1/me/passkeys/options:
    post:
      operationId: startPasskey
      x-needs: known
      summary: Begin to add a passkey
      description: |
        Passkeys are discoverable, and verify their user. They need a base URL whose host is a name, with `https` or
        `localhost`: otherwise the answer is 409.
      requestBody: *confirmed
      responses:
        "200":
          description: For the browser's `navigator.credentials.create`.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PasskeyCreationOptions" }
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "429": *error
        "503": *error

  /api/v1/me/passkeys:
    get:
      operationId: listPasskeys
      x-needs: known
      summary: List the user's passkeys
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/Passkey" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
        "503": *error
    post:
      operationId: addPasskey
      x-needs: known
      summary: Add a passkey
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, credential]
              properties:
                name: { type: string }
                credential: { $ref: "#/components/schemas/PasskeyRegistration" }
            example:
              name: Laptop
              credential: { id: AQID, response: { clientDataJSON: e30, authenticatorData: AQID, publicKey: AQID } }
      responses:
        "201":
          description: The passkey.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Passkey"
                  - required: [recovery_codes]
                    properties:
                      recovery_codes:
                        description: Only with the user's first second factor, which also ends their other sessions.
                        oneOf: [{ $ref: "#/components/schemas/RecoveryCodes" }, { type: "null" }]
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "503": *error

  /api/v1/me/passkeys/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    delete:
      operationId: removePasskey
      x-needs: known
      summary: Remove a passkey
      requestBody: *confirmed
      responses:
        "204": { description: Removed. }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "429": *error
        "503": *error

  /api/v1/me/sessions:
    get:
      operationId: listSessions
      x-needs: known
      summary: List the user's sessions
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/OwnSession" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
        "503": *error
    delete:
      operationId: endOtherSessions
      x-needs: known
      summary: End all of the user's other sessions
      responses:
        "204": { description: Ended. }
        "401": *error
        "403": *error
        "503": *error

  /api/v1/me/sessions/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    delete:
      operationId: endSession
      x-needs: known
      summary: End one of the user's sessions
      responses:
        "204": { description: Ended. }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/site:
    get:
      operationId: getSite
      x-needs: none
      summary: What a visitor can do here
      security: []
      responses:
        "200":
          description: The ways in.
          content:
            application/json:
              schema:
                type: object
                required: [base_url, version, signed_in, second_factor_due, needs_setup, anonymous, mail, passkeys, oidc]
                properties:
                  base_url: { type: string }
                  version: { type: string }
                  signed_in: { type: boolean }
                  second_factor_due:
                    type: boolean
                    description: The provider has signed this browser in, and its session waits for a second factor.
                  needs_setup: { type: boolean, description: Whether no user is an admin yet. }
                  anonymous: { type: boolean, description: Whether anyone may create links. }
                  mail: { type: boolean, description: Whether the server sends mail. }
                  passkeys: { type: boolean, description: Whether the base URL allows passkeys. }
                  oidc: { type: [object, "null"], required: [name], properties: { name: { type: string } } }

  /api/v1/setup:
    post:
      operationId: setUp
      x-needs: none
      summary: Create the first admin
      description: "It needs the header `X-Requested-With: linnet`, and sets the session's cookie."
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token, email, password]
              properties:
                token: { type: string, description: "What follows the `#` in the link that the server printed." }
                email: { type: string }
                name: { type: string }
                password: { type: string, minLength: 8 }
            example: { token: from-the-link, email: ada@example.com, password: a long passphrase }
      responses:
        "201":
          description: Signed in.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Session" }
        "400": *error
        "403": *error
        "409": *error
        "503": *error

  /api/v1/sessions:
    post:
      operationId: signIn
      x-needs: none
      summary: Sign in with a password or a passkey
      description: |
        Give `email` and `password`, or `passkey` alone. After the right password, a user with a second factor and no
        `code` gets 401 `SECOND_FACTOR_REQUIRED`. Five wrong codes in a row bring 429 for 30 seconds, doubling up to an
        hour, while recovery codes still work. A user who has only the provider cannot sign in with a passkey (403).
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                email: { type: string }
                password: { type: string }
                code: { $ref: "#/components/schemas/SecondFactorCode" }
                passkey: { $ref: "#/components/schemas/PasskeyAssertion" }
                cookie:
                  type: boolean
                  description: "Set a cookie in place of giving the token. It needs `X-Requested-With: linnet`."
                altcha:
                  type: string
                  description: A solved challenge, which gets a try when others have made too many wrong guesses.
            example: { email: ada@example.com, password: a long passphrase }
      responses:
        "201":
          description: A session of 30 days.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Session" }
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "429": *error
        "503": *error

  /api/v1/sessions/passkey-options:
    post:
      operationId: startPasskeySignIn
      x-needs: none
      summary: Begin to sign in with a passkey
      security: []
      responses:
        "200":
          description: For the browser's `navigator.credentials.get`.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PasskeyRequestOptions" }
        "409": *error
        "429": *error
        "503": *error

  /api/v1/sessions/current/second-factor:
    post:
      operationId: giveSecondFactor
      x-needs: none
      summary: Give the second factor that a session waits for
      description: |
        A provider's sign-in waits for it if the user has a second factor here, and the ID token's `amr` shows none. Until
        then, that session's calls get 401 `SECOND_FACTOR_REQUIRED`. Send its cookie or token, and `code` or `passkey`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                code: { $ref: "#/components/schemas/SecondFactorCode" }
                passkey: { $ref: "#/components/schemas/PasskeyAssertion" }
            example: { code: "123456" }
      responses:
        "204": { description: The session works now. }
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "429": *error
        "503": *error

  /api/v1/sessions/current:
    delete:
      operationId: signOut
      x-needs: none
      summary: End the session whose token this is
      description: It also ends a session that waits for a second factor.
      responses:
        "204": { description: Ended. }
        "400": *error
        "401": *error
        "503": *error

  /api/v1/password-resets:
    post:
      operationId: askForPasswordReset
      x-needs: none
      summary: Mail a link that resets a password
      description: |
        The link is `/app/reset#TOKEN`, and works once, for an hour. It goes only to a proven address, and not to a user who
        has only the provider.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email]
              properties:
                email: { type: string }
            example: { email: ada@example.com }
      responses:
        "202": { description: The same whether or not anything is mailed. }
        "400": *error
        "429": *error
        "503": *error

  /api/v1/password-resets/confirm:
    post:
      operationId: resetPassword
      x-needs: none
      summary: Set a new password with a mailed token
      description: |
        It ends all of the user's sessions, signs nobody in, and leaves their second factor as it is.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token, password]
              properties:
                token: { type: string, description: "What follows the `#` in the mailed link." }
                password: { type: string, minLength: 8 }
            example: { token: from-the-mail, password: a new passphrase }
      responses:
        "204": { description: Changed. }
        "400": *error
        "404": *error
        "429": *error
        "503": *error

  /api/v1/keys:
    parameters:
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: listKeys
      x-needs: manage
      summary: List API keys
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/Key" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
    post:
      operationId: createKey
      x-needs: manage
      summary: Create an API key
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: { type: string, maxLength: 200 }
                role: { enum: [owner, editor, viewer, creator, admin], default: editor }
                domain: { type: [string, "null"], description: The only domain whose links it can reach. }
                expires_at: { type: [string, "null"], format: date-time }
                yourls: { type: boolean, description: Whether it can make YOURLS' time-limited signatures. }
                token:
                  type: string
                  minLength: 10
                  writeOnly: true
                  description: With `yourls`, a YOURLS token to sign with. It works only at /yourls-api.php.
            example: { name: deploy, role: creator }
      responses:
        "201":
          description: "The key, with `key` this once."
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Key"
                  - required: [key]
                    properties:
                      key: { type: string }
        "400": *error
        "401": *error
        "403": *error
        "503": *error

  /api/v1/keys/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/workspace"
    delete:
      operationId: revokeKey
      x-needs: manage
      summary: Revoke an API key
      responses:
        "204": { description: Nothing that starts after this can use it. }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/users:
    parameters:
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: listUsers
      x-needs: manage
      summary: List the workspace's members
      description: |
        An admin who names no workspace gets every user.
      parameters:
        - name: email
          in: query
          description: "For admins: only the users with this address."
          schema: { type: string }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/User" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
    post:
      operationId: createUser
      x-needs: administer
      summary: Create a user
      description: |
        Their address counts as proven. 409 if a user has it, unless only accounts made from a copied invitation link
        do: those are shut out.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/UserFields" }
            example: { email: bob@example.com, password: a long passphrase, role: editor }
      responses:
        "201":
          description: The user.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/User" }
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "503": *error

  /api/v1/users/{id}:
    parameters:
      - $ref: "#/components/parameters/workspace"
    patch:
      operationId: editUser
      x-needs: manage
      summary: Change a user
      description: |
        An owner can change only the `role` of a member. An admin can change anything, of anybody. An `email` that an
        admin sets is proven, and restores an account that was shut out. An admin's new password for an unproven account
        also removes its passkeys.

        With `email_verified: true` for an account that the provider took over, an admin vouches that its old and new
        users are one person. Its suspended keys then work again, once it is an owner of their workspaces.

        The last admin cannot drop `is_admin` themselves, and a workspace's last owner can be demoted or removed only
        by an admin who is somebody else (409). Removing a member ends the invitations that they made or were sent, and
        demoting an owner ends those that they made.
      parameters:
        - name: id
          in: path
          required: true
          description: An admin may give an email address instead. 409 if several users have it.
          schema: { type: [integer, string] }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/UserFields" }
            example: { role: viewer }
      responses:
        "200":
          description: The user.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/User" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error
    delete:
      operationId: eraseUser
      x-needs: administer
      summary: Erase a user, for good
      description: |
        Their personal data and the keys that they made go. Of the links that they created, only tombstones are
        left, unless `links=keep`. If the call fails, repeat it. The last admin cannot erase themselves (409).
      parameters:
        - $ref: "#/components/parameters/id"
        - { name: links, in: query, schema: { enum: [erase, keep], default: erase } }
      responses:
        "204": { description: Erased. }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error

  /api/v1/invitations:
    parameters:
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: listInvitations
      x-needs: manage
      summary: List open invitations
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/Invitation" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
    post:
      operationId: invite
      x-needs: manage
      summary: Invite somebody to the workspace
      description: |
        It works once, for 7 days, and replaces any earlier one for the address. `url` is a link to pass on, which proves
        nothing about who opens it. With mail on, the address is also sent a different link, which proves the address.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email]
              properties:
                email: { type: string }
                role: { $ref: "#/components/schemas/MemberRole", default: editor }
            example: { email: cy@example.com, role: viewer }
      responses:
        "201":
          description: "The invitation, with `url` and `token` this once."
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Invitation"
                  - required: [token, url]
                    properties:
                      token: { type: string }
                      url: { type: string }
        "400": *error
        "401": *error
        "403": *error
        "503": *error

  /api/v1/invitations/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/workspace"
    delete:
      operationId: withdrawInvitation
      x-needs: manage
      summary: Withdraw an invitation
      responses:
        "204": { description: Withdrawn. }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/join:
    post:
      operationId: join
      x-needs: none
      summary: Accept an invitation
      description: |
        A user who sends their own token joins as themselves. Otherwise, if `password` is that of an account with the
        invited address, that account joins. If it is not, a new account is made, and the answer does not tell whether
        the address had one. Only a mailed token gets 401 for a wrong password, if an account has proven the address.

        A mailed token proves the address. An account with an unproven address loses its other sessions when it joins.
        A workspace's copied links make at most 5 accounts for one address (409). An invitation never lowers a role.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token]
              properties:
                token: { type: string }
                name: { type: string }
                password: { type: string, minLength: 8 }
                code: { $ref: "#/components/schemas/SecondFactorCode" }
            example: { token: lni_0123, name: Cy, password: a long passphrase }
      responses:
        "200":
          description: The user who joined.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/JoinedUser" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "429": *error
        "503": *error

  /api/v1/join/preview:
    post:
      operationId: previewInvitation
      x-needs: none
      summary: See what an invitation is to, without using it
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [token]
              properties:
                token: { type: string }
            example: { token: lni_0123 }
      responses:
        "200":
          description: The invitation.
          content:
            application/json:
              schema:
                type: object
                required: [workspace, role, email]
                properties:
                  workspace: { type: string }
                  role: { $ref: "#/components/schemas/MemberRole" }
                  email: { type: string }
        "400": *error
        "404": *error
        "429": *error
        "503": *error

  /app/join:
    parameters:
      - { name: token, in: query, required: true, schema: { type: string } }
    get:
      operationId: joinPage
      x-needs: none
      summary: The page that an invitation's link opens
      security: []
      responses:
        "200":
          description: A form.
          content:
            text/html: { schema: { type: string } }
        "303": { description: "For a browser that is signed in: to the web app's `/app/invitation#TOKEN`." }
    post:
      operationId: joinByForm
      x-needs: none
      summary: Where that page's form is sent
      security: []
      responses:
        "200":
          description: A page that says so, with the session's cookie.
          content:
            text/html: { schema: { type: string } }

  /app/oidc/start:
    get:
      operationId: startSingleSignOn
      x-needs: none
      summary: Where a browser begins to sign in by OpenID Connect
      security: []
      parameters:
        - name: return_to
          in: query
          description: A path under `/app/`, with its query and fragment, to come back to. The default is `/app/`.
          schema: { type: string }
        - name: invitation
          in: query
          description: An invitation's token. It admits a new user whose address the provider has not verified.
          schema: { type: string }
        - name: other_account
          in: query
          description: With `true`, the provider is asked to offer another account than the one that is signed in there.
          schema: { type: boolean }
      responses:
        "303": { description: To the provider. }
        "404": &no-provider { description: No provider is set. }

  /app/oidc/callback:
    get:
      operationId: finishSingleSignOn
      x-needs: none
      summary: Where the provider sends it back
      security: []
      responses:
        "303": { description: "To `return_to` or the web app's start, with the session's cookie." }
        "401": { description: "A page: the sign-in was not confirmed." }
        "403": { description: "A page: they have no account and no invitation." }
        "404": *no-provider

  /app/oidc/logout:
    post:
      operationId: signOutByProvider
      x-needs: none
      summary: Where the provider sends a back-channel logout
      description: It ends the session that the token's `sid` names, or else all that the provider began for its subject.
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: { type: object, required: [logout_token], properties: { logout_token: { type: string } } }
      responses:
        "200": { description: Ended. }
        "400": { description: The token is not a logout token of the provider's. }
        "404": *no-provider

  /api/v1/challenge:
    get:
      operationId: getChallenge
      x-needs: none
      summary: A proof of work to solve
      security: []
      responses:
        "200":
          description: As ALTCHA's widget takes it. It holds for ten minutes and one call.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Challenge" }

  /api/v1/reports:
    post:
      operationId: reportLink
      x-needs: none
      summary: Report a link
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [short_url, reason]
              properties:
                short_url: { type: string }
                reason: { type: string, maxLength: 1000 }
            example: { short_url: "https://sho.rt/aZ3kP9q", reason: It asks for my bank password. }
      responses:
        "204": { description: Taken. }
        "400": *error
        "404": *error
        "429": *error
        "503": *error
    get:
      operationId: listReports
      x-needs: administer
      summary: List the moderation queue
      parameters:
        - { name: status, in: query, schema: { enum: [open, all], default: open } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/Report" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error

  /api/v1/reports/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    patch:
      operationId: resolveReport
      x-needs: administer
      summary: Close all of a link's open reports
      description: |
        `banned` bans the link, `released` lifts its quarantine or ban, and `dismissed` leaves it as it is.
        `released` also works on a closed report.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [resolution]
              properties:
                resolution: { enum: [banned, released, dismissed] }
            example: { resolution: dismissed }
      responses:
        "200":
          description: The report.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Report" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /app/report:
    parameters:
      - { name: short_url, in: query, schema: { type: string } }
    get:
      operationId: reportPage
      x-needs: none
      summary: The form for reporting a link
      security: []
      responses:
        "200":
          description: A form.
          content:
            text/html: { schema: { type: string } }
    post:
      operationId: reportByForm
      x-needs: none
      summary: Where that form is sent
      security: []
      responses:
        "200":
          description: A page that says so.
          content:
            text/html: { schema: { type: string } }

  /api/v1/rules:
    get:
      operationId: listRules
      x-needs: administer
      summary: List the rules that block or allow targets
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/HostRule" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
    post:
      operationId: addRule
      x-needs: administer
      summary: Add a rule, in place of any with its pattern
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [pattern]
              properties:
                pattern: { type: string, description: "A host, or the start of a URL." }
                list: { enum: [block, allow], default: block }
                reason: { type: string }
            example: { pattern: forms.example/d/1, reason: Phishing }
      responses:
        "201":
          description: The rule.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/HostRule" }
        "400": *error
        "401": *error
        "403": *error
        "503": *error

  /api/v1/rules/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    delete:
      operationId: removeRule
      x-needs: administer
      summary: Remove a rule
      description: Rules are the whole server's, so the caller's workspace does not matter.
      responses:
        "204": { description: Removed. }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/bans:
    post:
      operationId: ban
      x-needs: administer
      summary: Ban a link, a creator's links or a host
      description: |
        Give one of `short_url`, `creator` and `host`. docs/reference/safety.md says what each does.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                short_url: { type: string }
                creator: { type: integer, description: A user's or a key's id. }
                host: { type: string, description: "A host, or the start of a URL." }
                reason: { type: string, description: Only with `host`. }
            example: { host: malware.example }
      responses:
        "200":
          description: How many links were banned, or for a host the id of its rule.
          content:
            application/json:
              schema: { type: object, properties: { banned: { type: integer }, rule: { type: integer } } }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error
    delete:
      operationId: liftBan
      x-needs: administer
      summary: Lift a link's ban or quarantine
      parameters:
        - { name: short_url, in: query, required: true, schema: { type: string } }
      responses:
        "200":
          description: The link's status afterwards. It is still `banned` if a block rule covers it.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: { $ref: "#/components/schemas/Status" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/workspaces:
    get:
      operationId: listWorkspaces
      x-needs: known
      summary: List the caller's workspaces
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/Workspace" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
    post:
      operationId: createWorkspace
      x-needs: administer
      summary: Create a workspace
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: { type: string, pattern: "^[a-z0-9_-]{1,64}$" }
            example: { name: marketing }
      responses:
        "201":
          description: The workspace.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Workspace" }
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "503": *error

  /api/v1/workspaces/{name}:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    get:
      operationId: getWorkspace
      x-needs: known
      summary: Get one of the caller's workspaces
      responses:
        "200":
          description: The workspace.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Workspace" }
        "401": *error
        "403": *error
        "404": *error
        "503": *error
    patch:
      operationId: editWorkspace
      x-needs: known
      summary: Change a workspace
      description: |
        Its owners can set `default_domain` and `requires_second_factor`. A user who turns the latter on needs a second
        factor themselves (409). Only an admin can set `is_trusted`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                is_trusted: { type: boolean }
                requires_second_factor: { type: boolean }
                default_domain:
                  type: [string, "null"]
                  description: One of its verified domains. Null, or the base URL's host, clears it.
            example: { is_trusted: true }
      responses:
        "200":
          description: The workspace.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Workspace" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error
    delete:
      operationId: eraseWorkspace
      x-needs: administer
      summary: Erase a workspace, for good
      description: |
        All that it has goes, but for tombstones of its links. Its members stay users. If the call fails, repeat it.
      responses:
        "204": { description: Erased. }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/workspaces/{name}/membership:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    delete:
      operationId: leaveWorkspace
      x-needs: known
      summary: Leave a workspace
      description: |
        It is for users, and ends the workspace's invitations that they made or were sent. Its last owner cannot leave (409).
      responses:
        "204": { description: Left. }
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error

  /api/v1/domains:
    parameters:
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: listDomains
      x-needs: read
      summary: List the default domain and the workspace's own
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/Domain" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
    post:
      operationId: addDomain
      x-needs: manage
      summary: Add a custom domain
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [host]
              properties:
                host: { type: string }
            example: { host: go.example.com }
      responses:
        "201":
          description: An admin's is verified at once. Anybody else's has `verification`.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Domain" }
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "503": *error

  /api/v1/domains/{host}:
    parameters:
      - $ref: "#/components/parameters/host"
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: getDomain
      x-needs: read
      summary: Get a domain
      responses:
        "200":
          description: The domain.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Domain" }
        "401": *error
        "403": *error
        "404": *error
    patch:
      operationId: editDomain
      x-needs: manage
      summary: Change a domain
      description: |
        Only an admin can change the default domain. A destination that is blocked gets 403 `URL_BLOCKED`.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/DomainSettings" }
            example: { not_found_url: "https://old.example.com/{path}" }
      responses:
        "200":
          description: The domain.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Domain" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error
    delete:
      operationId: removeDomain
      x-needs: manage
      summary: Remove a domain that has no links left
      responses:
        "204": { description: Removed. Its codes stay taken. }
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error

  /api/v1/domains/{host}/verify:
    parameters:
      - $ref: "#/components/parameters/host"
      - $ref: "#/components/parameters/workspace"
    post:
      operationId: verifyDomain
      x-needs: manage
      summary: Look for a domain's TXT record
      description: |
        403 says which record is missing.
      responses:
        "200":
          description: It is verified.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Domain" }
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error

  /api/v1/domains/{host}/status:
    parameters:
      - $ref: "#/components/parameters/host"
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: getDomainStatus
      x-needs: read
      summary: Whether a domain points here, and the state of its certificate
      description: |
        Also for the default domain, by its host. It may take some seconds, and what it says of DNS may be 10 seconds
        old. A domain that is not verified gets 409.
      responses: &domainStatus
        "200":
          description: What was found, and what to do.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DomainStatus" }
        "401": *error
        "403": *error
        "404": *error
        "409": *error
        "503": *error

  /api/v1/domains/{host}/check:
    parameters:
      - $ref: "#/components/parameters/host"
      - $ref: "#/components/parameters/workspace"
    post:
      operationId: checkDomain
      x-needs: manage
      summary: Look afresh at a domain's DNS, and retry its certificate
      description: |
        An order that failed is tried again now, unless a limit on orders forbids it. The answer does not wait for
        the certificate. A domain that is not verified gets 409.
      responses: *domainStatus

  /api/v1/webhooks:
    parameters:
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: listWebhooks
      x-needs: manage
      summary: List webhooks
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                allOf:
                  - required: [items]
                    properties: { items: { type: array, items: { $ref: "#/components/schemas/Webhook" } } }
                  - $ref: "#/components/schemas/Page"
        "400": *error
        "401": *error
        "403": *error
    post:
      operationId: addWebhook
      x-needs: manage
      summary: Add a webhook
      description: |
        docs/reference/webhooks.md has what it is sent.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [url]
              properties:
                url: { type: string }
                events: { type: array, items: { $ref: "#/components/schemas/Event" }, description: All by default. }
            example: { url: "https://example.com/hooks/linnet", events: [link.deleted] }
      responses:
        "201":
          description: "The webhook, with `secret` this once."
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Webhook"
                  - required: [secret]
                    properties:
                      secret: { type: string }
        "400": *error
        "401": *error
        "403": *error
        "503": *error

  /api/v1/webhooks/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/workspace"
    get:
      operationId: getWebhook
      x-needs: manage
      summary: Get a webhook and the state of its queue
      responses:
        "200":
          description: The webhook.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Webhook"
                  - required: [waiting, failed_attempts, last_error, retry_at]
                    properties:
                      waiting: { type: integer, description: Deliveries in its queue. }
                      failed_attempts: { type: integer, description: Of the first delivery. }
                      last_error: { type: [string, "null"] }
                      retry_at: { type: [string, "null"], format: date-time }
        "401": *error
        "403": *error
        "404": *error
        "503": *error
    delete:
      operationId: removeWebhook
      x-needs: manage
      summary: Remove a webhook and its queue
      responses:
        "204": { description: Removed. }
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/server:
    get:
      operationId: describeServer
      x-needs: known
      summary: The server's version, what its short URLs start with, and the calls that it has
      responses:
        "200":
          description: All three.
          content:
            application/json:
              schema:
                type: object
                required: [version, base_url, calls]
                properties:
                  version: { type: string }
                  base_url: { type: string, description: It ends in a slash. }
                  calls: { type: array, items: { type: string, examples: [GET /api/v1/urls] } }
        "401": *error

  /api/v1/doctor:
    get:
      operationId: runDoctor
      x-needs: administer
      summary: Check the server's set-up
      description: It asks DNS and fetches from the server's own addresses, so it may take half a minute.
      parameters:
        - name: now
          in: query
          description: The caller's clock, to compare the server's with.
          schema: { type: string, format: date-time }
      responses:
        "200":
          description: The findings, also when some are faults.
          content:
            application/json:
              schema:
                type: object
                required: [ok, findings]
                properties:
                  ok: { type: boolean, description: False if any finding is a fault. }
                  findings:
                    type: array
                    description: One or more for each check, in the order of `check`'s values.
                    items: { $ref: "#/components/schemas/Finding" }
        "400": *error
        "401": *error
        "403": *error
        "503": *error

  /v1/links:
    post:
      operationId: createLinkWithKeyInBody
      x-needs: create
      summary: Create a link, with the idempotency key in the body
      description: The answer also has `code`, which equals `short_code`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/NewLink"
                - properties:
                    idempotency_key: { type: [string, "null"], maxLength: 255 }
                    altcha: { $ref: "#/components/schemas/SolvedChallenge" }
            example: { long_url: "https://example.com/orders/7", idempotency_key: order-7 }
      responses:
        "200":
          description: An earlier link, by `reuse_existing`.
          content: &linkWithCode
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Link"
                  - { required: [code], properties: { code: { type: string } } }
        "201":
          description: The link is on disk, and redirects.
          headers:
            Idempotent-Replayed: { $ref: "#/components/headers/Idempotent-Replayed" }
          content: *linkWithCode
        "400": *error
        "401": *error
        "403": *error
        "409": *error
        "413": *error
        "422": *error
        "503": *error

  /shorten:
    post:
      operationId: shorten
      x-needs: create
      summary: Create a link, or get the earlier one for the same URL
      description: Takes a create's options too. Here `reuse_existing` is true unless it is given.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/CreateOptions"
                - required: [url]
                  properties:
                    url: { $ref: "#/components/schemas/Target" }
                    altcha: { $ref: "#/components/schemas/SolvedChallenge" }
            example: { url: "https://example.com/article" }
      responses: *created

  /{code}:
    get:
      operationId: follow
      summary: Follow a link
      description: |
        Here a `/` in the code is sent as it is. `HEAD` gives the same fields and is no click. Errors are pages,
        or JSON if `Accept` prefers `application/json` to `text/html`. `/{code}+` is the preview page. The forms for
        a password and for `max_clicks` post to this same path, and get a 303, as does a repeat of their `nonce`
        within 30 s.
      security: []
      parameters:
        - $ref: "#/components/parameters/code"
      responses:
        "200": { description: "A warning, a form or a preview, with no `Location`." }
        "301": &redirect { $ref: "#/components/responses/Redirect" }
        "302": *redirect
        "307": *redirect
        "308": *redirect
        "403": { description: "The link is expired, used up, disabled or banned. The page says which." }
        "404": { description: "There is no such link, or it has not started." }
        "410": { description: The link was deleted. }
        "429": { description: "The address is past a limit on visits. Has `Retry-After`." }
        "503": { description: "The store is down, and the link is not cached. Has `Retry-After`." }

  /.well-known/linnet/domain:
    get:
      operationId: askAboutDomain
      summary: Whether a host is one of this service's, for a proxy that gets certificates on demand
      security: []
      parameters:
        - { name: domain, in: query, required: true, schema: { type: string } }
      responses:
        "200": { description: "It is the base URL's host, or a custom domain that is served, with `www.` or without." }
        "400": *error
        "404": *error
  /healthz:
    get:
      operationId: health
      summary: Whether the process answers
      security: []
      responses:
        "200": { description: It does. }
  /readyz:
    get:
      operationId: readiness
      summary: Whether a load balancer should send requests here
      security: []
      responses:
        "200": { description: "It should, also while the store is down." }
        "503": *error
  /metrics:
    get:
      operationId: metrics
      x-needs: administer
      summary: Metrics in Prometheus's text format
      responses:
        "200":
          description: Every series.
          content:
            text/plain:
              schema: { type: string }
        "401": *error
        "403": *error

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: |
        The admin key, an API key, a session's token or a JWT. With an `https` base URL, one that comes over plain
        HTTP, and not through a trusted proxy, gets 403 `FORBIDDEN` without being checked.
    cookie:
      type: apiKey
      in: cookie
      name: linnet_session
      description: |
        The web app's session. With any method but GET and HEAD, it counts only beside the header
        `X-Requested-With: linnet`. Under HTTPS its name starts with `__Host-`, or `__Secure-` if the base URL
        has a path. Over plain HTTP it is refused as a key is.

  parameters:
    code:
      name: code
      in: path
      required: true
      description: A link's code or one of its `aliases`, percent-encoded. In the API, a `/` in it is `%2F`.
      schema: { type: string }
    domain:
      name: domain
      in: query
      description: The host of the link's domain. The default is the base URL's, or the key's own.
      schema: { type: string }
    workspace:
      name: workspace
      in: query
      description: The name of one of the caller's workspaces. The default is their first.
      schema: { type: string }
    id:
      name: id
      in: path
      required: true
      schema: { type: integer }
    host:
      name: host
      in: path
      required: true
      schema: { type: string }
    domainFilter:
      name: domain
      in: query
      description: Only the links on this host.
      schema: { type: string }
    tag:
      name: tag
      in: query
      description: Only the links that have this whole tag now, in any letter case.
      schema: { type: string }
    limit:
      name: limit
      in: query
      schema: { type: integer, minimum: 1, maximum: 1000, default: 100 }
    rankingLimit:
      name: limit
      in: query
      schema: { type: integer, minimum: 1, maximum: 1000, default: 10 }
    cursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before.
      schema: { type: string }
    from:
      name: from
      in: query
      description: A time, or a date in `tz`. By default, the period is the 30 days in `tz` that end with `to`'s.
      schema: { type: string }
    to:
      name: to
      in: query
      description: A time, which is left out, or a date in `tz`, which is included. By default, the period takes in now.
      schema: { type: string }
    interval:
      name: interval
      in: query
      description: A series has at most 45,000 buckets, and cannot be finer than its oldest clicks are kept.
      schema: { enum: [minute, hour, day, month], default: day }
    tz:
      name: tz
      in: query
      description: An IANA name, or an offset in quarter hours such as `+05:45`.
      schema: { type: string, default: UTC }
    compare:
      name: compare
      in: query
      description: |
        Adds `previous`, the period that ends where this one starts. It has as many months in `tz` (with
        `interval=month` and a `from` that starts a month), or as many days (if both ends are midnights), or else as
        many milliseconds.
      schema: { enum: [previous] }
    statsFormat:
      name: format
      in: query
      description: "`csv` gives one `breakdown` as a file."
      schema: { enum: [json, csv], default: json }
    breakdown:
      name: breakdown
      in: query
      description: |
        What a CSV lists. Its columns are the name of the breakdown's filter (or `tag`, or `bot_kind`) and `clicks`.
        Those of `series` are `start` and `clicks`, and with `compare` also `previous_start` and `previous_clicks`.
      schema:
        enum: [series, countries, regions, cities, referrers, devices, browsers, systems, sources, variants, tags,
          utm_sources, utm_mediums, utm_campaigns, utm_terms, utm_contents, bots]
        default: series
    clicksFormat:
      name: format
      in: query
      description: "`csv`, or `Accept: text/csv`, streams every click, whatever the `limit`."
      schema: { enum: [json, csv], default: json }
    country:
      name: country
      in: query
      description: "A filter. An ISO 3166-1 code in any letter case, or `unknown`."
      schema: &filter { type: array, items: { type: string } }
    region:
      name: region
      in: query
      description: "A filter. Such as `Bavaria, DE`, or `unknown`. A bare name matches every region of that name."
      schema: *filter
    city:
      name: city
      in: query
      description: "A filter. Such as `Munich, Bavaria, DE`, or `unknown`. A bare name matches every city of that name."
      schema: *filter
    device:
      name: device
      in: query
      description: "A filter. `desktop`, `mobile`, `tablet`, `tv`, `console`, `bot`, `preview` or `unknown`, in any letter case."
      schema: *filter
    browser:
      name: browser
      in: query
      description: "A filter. As in `browsers`, such as `Chrome Mobile`, or `unknown`."
      schema: *filter
    system:
      name: system
      in: query
      description: "A filter. As in `systems`, such as `iOS`, or `unknown`."
      schema: *filter
    referrer:
      name: referrer
      in: query
      description: "A filter. A host in any letter case, `direct`, `(address)` or `unknown`."
      schema: *filter
    source:
      name: source
      in: query
      description: "A filter. The short URL's own `utm_source`, or `qr`."
      schema: *filter
    variant:
      name: variant
      in: query
      description: "A filter. The target that a split chose."
      schema: *filter
    utmSource:
      name: utm_source
      in: query
      description: "A filter. The `utm_source` that the destination was sent."
      schema: *filter
    utmMedium:
      name: utm_medium
      in: query
      description: "A filter. The `utm_medium` that the destination was sent."
      schema: *filter
    utmCampaign:
      name: utm_campaign
      in: query
      description: "A filter. The `utm_campaign` that the destination was sent."
      schema: *filter
    utmTerm:
      name: utm_term
      in: query
      description: "A filter. The `utm_term` that the destination was sent."
      schema: *filter
    utmContent:
      name: utm_content
      in: query
      description: "A filter. The `utm_content` that the destination was sent."
      schema: *filter
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        For 24 hours, across restarts, a repeat of the request gets the link as it was first answered. A
        different request under the same key gets 422. A refusal or an outage is not remembered. Of a `password`,
        only that there is one is compared.
      schema: { type: string, maxLength: 255 }
    ifMatch:
      name: If-Match
      in: header
      description: The link's `etag`, a list of them, or `*`. If the link has changed since, the call gets 412 `CHANGED`.
      schema: { type: string }
    prefer:
      name: Prefer
      in: header
      description: Answer 202 and do the work afterwards.
      schema: { const: respond-async }

  headers:
    ETag:
      description: The link's `etag`.
      schema: { type: string }
    Idempotent-Replayed:
      description: Present if an earlier request with the same key created it.
      schema: { const: "true" }

  responses:
    Link:
      description: The link.
      headers:
        ETag: { $ref: "#/components/headers/ETag" }
      content: &link
        application/json:
          schema: { $ref: "#/components/schemas/Link" }
    Created:
      description: The link is on disk, and redirects.
      headers:
        ETag: { $ref: "#/components/headers/ETag" }
        Idempotent-Replayed: { $ref: "#/components/headers/Idempotent-Replayed" }
      content: *link
    Reused:
      description: An earlier link, by `reuse_existing`.
      headers:
        ETag: { $ref: "#/components/headers/ETag" }
      content: *link
    EditReport:
      description: What changed, or in a dry run what would.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/EditReport" }
    EditStarted:
      description: With `Prefer`. A workspace can have 4 edits running, and gets 429 for more.
      headers:
        Location: { description: Where to ask how far it has come., schema: { type: string } }
      content:
        application/json:
          schema: { type: object, required: [id, url], properties: { id: { type: string }, url: { type: string } } }
    LinksOrErrors:
      description: A link or an error for each item, in order.
      content:
        application/json:
          schema:
            type: object
            required: [items]
            properties:
              items:
                type: array
                items:
                  oneOf:
                    - $ref: "#/components/schemas/Link"
                    - $ref: "#/components/schemas/Error"
    Stats:
      description: The period's figures.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Stats" }
        text/csv:
          schema: { $ref: "#/components/schemas/Spreadsheet" }
    Redirect:
      description: The link is active, and this is its `redirect_type`.
      headers:
        Location: { schema: { type: string } }
        X-Shortener-Code: { description: "The code, percent-encoded.", schema: { type: string } }
        Cache-Control: { schema: { type: string } }
    Error:
      description: Nothing was changed, unless the status is 503, after which a repeat under an idempotency key is safe.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }

  schemas:
    Target:
      type: string
      description: An absolute URL. docs/reference/links.md has the rules.
    Status:
      enum: [active, scheduled, disabled, expired, exhausted, quarantined, banned, deleted]
    Metadata:
      type: [object, "null"]
      additionalProperties: true
      description: Anything, up to 8 KiB. Numbers come back with the digits that they were sent with.
    Rule:
      type: object
      required: [if, long_url]
      properties:
        long_url: { $ref: "#/components/schemas/Target" }
        if:
          type: object
          properties:
            countries: &strings { type: array, items: { type: string } }
            devices: *strings
            systems: *strings
            languages: *strings
            from: { type: string, format: date-time }
            until: { type: string, format: date-time }
    Variant:
      type: object
      required: [long_url]
      properties:
        long_url: { $ref: "#/components/schemas/Target" }
        weight: { type: integer, minimum: 0, maximum: 1000000, default: 1 }
    Details:
      type: object
      description: What a create or an edit can set.
      properties:
        title: { type: [string, "null"], maxLength: 1024 }
        notes:
          type: [string, "null"]
          maxLength: 4096
          description: Plain text for the team, which visitors never see. It may have line breaks. An empty one is none.
        tags: { type: [array, "null"], maxItems: 32, items: { type: string, minLength: 1, maxLength: 64 } }
        external_id:
          type: [string, "null"]
          maxLength: 255
          description: |
            The caller's own key for the link, on one line. It is unique in a workspace, deleted links included: a second
            use gets 409 `EXTERNAL_ID_TAKEN`.
        aliases:
          type: [array, "null"]
          maxItems: 20
          items: { type: string }
          description: |
            More names for the link on its domain, under the rules of `custom_alias`. It replaces the list. A name that is
            removed answers 410, and only this link can have it again. Not for anonymous callers.
        expired_url:
          type: [string, "null"]
          description: Where the link leads once it is expired or used up, before its domain's `expired_url`.
        metadata: { $ref: "#/components/schemas/Metadata" }
        expires_at:
          type: [string, "null"]
          format: date-time
          description: A create refuses a time in the past. An edit takes one, and the link ends at once.
        redirect_type: { enum: [301, 302, 307, 308, null] }
        starts_at: { type: [string, "null"], format: date-time }
        max_clicks: { type: [integer, "null"], minimum: 1 }
        password: { type: [string, "null"], minLength: 1, writeOnly: true }
        forward_query: { type: [boolean, "null"] }
        forward_path: { type: [boolean, "null"] }
        rules: { type: [array, "null"], maxItems: 100, items: { $ref: "#/components/schemas/Rule" } }
        split: { type: [array, "null"], maxItems: 100, items: { $ref: "#/components/schemas/Variant" } }
    Changes:
      allOf:
        - $ref: "#/components/schemas/Details"
        - properties:
            long_url: { $ref: "#/components/schemas/Target" }
            status:
              enum: [active, disabled, quarantined, banned]
              description: Only admins set or lift `quarantined` and `banned`.
            remove_tags: { type: array, items: { type: string }, description: "In any letter case, after `tags` is set." }
            add_tags: { type: array, items: { type: string }, description: After `remove_tags`. The link's other tags stay. }
    CreateOptions:
      allOf:
        - $ref: "#/components/schemas/Details"
        - properties:
            custom_alias:
              type: [string, "null"]
              description: 1 to 64 letters of any script, digits, emoji, `-` and `_`, with `/` between segments, and `.` or `~`
                inside one.
                On the default domain, the first segment belongs to the first workspace that uses it. Anonymous callers get no `/`.
            domain: { type: [string, "null"] }
            reuse_existing:
              type: [boolean, "null"]
              description: |
                Answer with the workspace's earliest active link that has this target and domain, and also the
                alias, expiry and redirect type where those are given, and the same other options. Its title, notes,
                tags and metadata stay. A link with a password or `max_clicks` is never reused. The role `creator`
                gets only its own links, and an anonymous caller none. Nothing is reused with `external_id` or `aliases`.
    NewLink:
      allOf:
        - $ref: "#/components/schemas/CreateOptions"
        - required: [long_url]
          properties:
            long_url: { $ref: "#/components/schemas/Target" }
    LinkName:
      type: object
      required: [short_code, short_url, long_url, domain, title]
      properties:
        short_code: { type: string }
        short_url: { type: string }
        long_url: { type: string, description: "The stored form, which is what `Location` carries." }
        domain: { type: string }
        title: { type: [string, "null"] }
    Link:
      allOf:
        - $ref: "#/components/schemas/LinkName"
        - required: [workspace, status, notes, tags, metadata, redirect_type, expires_at, created_at, updated_at,
            clicks, bot_clicks, scan_status, has_password, starts_at, max_clicks, clicks_left, forward_query,
            forward_path, rules, split, external_id, aliases, expired_url, etag]
          properties:
            workspace: { type: string }
            status: { $ref: "#/components/schemas/Status" }
            notes: { type: [string, "null"], description: For the team. Null when there are none. }
            tags: *strings
            external_id: { type: [string, "null"] }
            aliases: *strings
            expired_url: { type: [string, "null"] }
            etag: { type: string, description: "For `If-Match`. Clicks do not change it, but for one that uses the link up." }
            metadata: { $ref: "#/components/schemas/Metadata" }
            redirect_type: { enum: [301, 302, 307, 308] }
            starts_at: { type: [string, "null"], format: date-time }
            expires_at: { type: [string, "null"], format: date-time }
            max_clicks: { type: [integer, "null"], minimum: 1 }
            forward_query: { type: boolean }
            forward_path: { type: boolean }
            rules: { type: array, items: { $ref: "#/components/schemas/Rule" } }
            split:
              type: array
              items:
                type: object
                required: [long_url, weight]
                properties:
                  long_url: { $ref: "#/components/schemas/Target" }
                  weight: { type: integer }
            created_at: { type: string, format: date-time }
            updated_at: { type: string, format: date-time }
            clicks: { type: [integer, "null"], description: Of all time. Null only while the click store cannot be read. }
            bot_clicks: { type: [integer, "null"] }
            clicks_left: { type: [integer, "null"], description: Of `max_clicks`. }
            scan_status: { enum: [not_scanned, pending, clean, unsafe, failed] }
            has_password: { type: boolean }
    EditReport:
      type: object
      required: [matched, changed, failed, errors, dry_run, as_of, sample]
      properties:
        matched: { type: integer }
        changed: { type: integer, description: Not those that were already as wanted. }
        failed: { type: integer, description: "An unknown code counts here, and not in `matched`." }
        errors:
          type: array
          description: The first 100.
          items:
            allOf:
              - $ref: "#/components/schemas/Error"
              - required: [short_code, domain]
                properties: { short_code: { type: string }, domain: { type: [string, "null"] } }
        dry_run: { type: boolean }
        as_of: { type: string, format: date-time, description: Links that were created after this were left out. }
        sample:
          type: array
          description: The first 20 links that change, each with only the fields that differ.
          items:
            type: object
            required: [short_code, short_url, before, after]
            properties:
              short_code: { type: string }
              short_url: { type: string }
              before: { type: object, additionalProperties: true }
              after: { type: object, additionalProperties: true }
    Period:
      type: object
      required: [from, to]
      properties:
        from: { type: string, format: date-time }
        to: { type: string, format: date-time, description: The first moment that is not included. }
    Breakdown:
      type: array
      description: Largest first. docs/reference/analytics.md explains the values.
      items:
        required: [value, clicks]
        properties:
          value: { type: string }
          clicks: { type: integer }
    Series:
      type: array
      description: Every bucket that the period touches, oldest first, empty ones included.
      items:
        required: [start, clicks]
        properties:
          start: { type: string, format: date-time }
          clicks: { type: integer }
    Totals:
      allOf:
        - $ref: "#/components/schemas/Period"
        - required: [resolution, clicks, bot_clicks, unique_visitors, series]
          properties:
            resolution:
              enum: [millisecond, minute, quarter_hour, day]
              description: |
                How finely the period's oldest clicks are still kept, and so how exact its ends are. With `day`, some
                days are UTC days.
            clicks: { type: integer }
            bot_clicks: { type: integer, description: "Bots count here and in `bots`, and nowhere else." }
            unique_visitors: { type: integer, description: A visitor is one address and user agent on one UTC day. }
            series: { $ref: "#/components/schemas/Series" }
    Stats:
      allOf:
        - $ref: "#/components/schemas/Totals"
        - required: [interval, countries, regions, cities, referrers, devices, browsers, systems, sources, variants, tags,
            utm_sources, utm_mediums, utm_campaigns, utm_terms, utm_contents, bots, sampled_clicks, shed_clicks,
            clicks_without_campaigns, has_city_database, kept_from]
          properties:
            interval: { enum: [minute, hour, day, month] }
            countries: &breakdown { $ref: "#/components/schemas/Breakdown" }
            regions: *breakdown
            cities:
              type: array
              description: Largest first.
              items:
                required: [value, clicks]
                properties:
                  value: { type: string, examples: ["Munich, Bavaria, DE"] }
                  clicks: { type: integer }
                  latitude: { type: number, description: "To one decimal, and absent if it is not known." }
                  longitude: { type: number }
            referrers: *breakdown
            devices: *breakdown
            browsers: *breakdown
            systems: *breakdown
            sources: *breakdown
            variants: *breakdown
            tags:
              $ref: "#/components/schemas/Breakdown"
              description: By the tags that the links have now. A click counts for each tag of its link.
            utm_sources: &campaignValues
              $ref: "#/components/schemas/Breakdown"
              description: By the value that the destination was sent. Clicks with none are not listed.
            utm_mediums: *campaignValues
            utm_campaigns: *campaignValues
            utm_terms: *campaignValues
            utm_contents: *campaignValues
            bots:
              $ref: "#/components/schemas/Breakdown"
              description: "`bot_clicks` by kind: `crawler`, `preview`, `monitor`, `scanner` or `unknown`."
            sampled_clicks:
              type: integer
              description: |
                How many of the period's clicks, whatever the filters, were merged or sampled on a viral link. Above 0,
                filtered figures may be off.
            shed_clicks:
              type: integer
              description: The same for clicks that lost their detail under overload.
            clicks_without_campaigns:
              type: integer
              description: |
                The period's clicks whose UTM values were never recorded, since an earlier version stored them or they
                come from an imported log.
            has_city_database: { type: boolean, description: Whether the node that answered has one. }
            kept_from:
              type: object
              description: For each grain, the UTC midnight from which the retention settings still keep it.
              required: [raw, minute, hour, day]
              properties:
                raw: { type: string, format: date-time }
                minute: { type: string, format: date-time }
                hour: { type: string, format: date-time }
                day: { type: string, format: date-time }
            previous:
              $ref: "#/components/schemas/Totals"
              description: With `compare`, the period before.
    ShareKind:
      enum: [link, tag, domain, workspace]
    Share:
      type: object
      required: [id, created_at, name, kind, code, tag, domain, has_password, expires_at, status]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        name: { type: [string, "null"] }
        kind: { $ref: "#/components/schemas/ShareKind" }
        code: { type: [string, "null"] }
        tag: { type: [string, "null"] }
        domain: { type: [string, "null"] }
        has_password: { type: boolean }
        expires_at: { type: [string, "null"], format: date-time }
        status:
          enum: [active, expired, link_gone]
          description: The last is for a report whose link is deleted or in another workspace. It opens again if the link comes back.
    SharedStats:
      description: |
        Cities, regions, `utm_terms` and `utm_contents` of under 10 visitors are added into `(other)`. Variants are
        named `Variant 1`, `Variant 2` and so on. `tags` is empty in a report on a link or a tag.
      allOf:
        - $ref: "#/components/schemas/Stats"
        - required: [report]
          properties:
            report:
              type: object
              required: [name, kind, subject, expires_at]
              properties:
                name: { type: [string, "null"] }
                kind: { $ref: "#/components/schemas/ShareKind" }
                subject: { type: string, description: "The short URL, the tag, the host or the workspace's name." }
                expires_at: { type: [string, "null"], format: date-time }
            links:
              type: array
              description: |
                The 50 most clicked, except in a report on a link. Links with a password or a click limit are left
                out, and so are deleted and moved ones.
              items:
                required: [short_url, title, clicks]
                properties:
                  short_url: { type: string }
                  title: { type: [string, "null"] }
                  clicks: { type: integer }
    Click:
      type: object
      required: [time, country, referrer, device, browser, system, source, variant, bot, weight, region, city,
        utm_source, utm_medium, utm_campaign, utm_term, utm_content, bot_kind]
      properties:
        time: { type: string, format: date-time }
        country: { type: string }
        referrer: { type: string }
        device: { type: string }
        browser: { type: string }
        system: { type: string }
        source: { type: [string, "null"] }
        variant: { type: [string, "null"] }
        bot: { type: boolean }
        weight: { type: integer, description: "How many clicks it stands for: 1, unless it was sampled or shed." }
        region: { type: string, examples: ["Bavaria, DE", unknown] }
        city: { type: string, examples: ["Munich, Bavaria, DE", unknown] }
        utm_source: { type: [string, "null"], description: "As the destination was sent it, like the next four." }
        utm_medium: { type: [string, "null"] }
        utm_campaign: { type: [string, "null"] }
        utm_term: { type: [string, "null"] }
        utm_content: { type: [string, "null"] }
        bot_kind: { type: [string, "null"], description: "A value of `bots`, or null for a person's click." }
    ClickPage:
      allOf:
        - $ref: "#/components/schemas/Page"
        - required: [kept_from]
          properties:
            kept_from: { type: string, format: date-time, description: Older clicks are no longer kept one by one. }
    Spreadsheet:
      type: string
      description: |
        UTF-8 with a byte order mark, as an attachment. A value that starts with `=`, `+`, `-` or `@` has an
        apostrophe put before it, so that no spreadsheet runs it.
    Page:
      type: object
      description: What a list has beside its `items`.
      required: [next_cursor]
      properties:
        next_cursor: { type: [string, "null"], description: Null on the last page. }
    Role:
      enum: [owner, editor, viewer, creator]
    MemberRole:
      enum: [owner, editor, viewer]
    Caller:
      type: object
      required: [workspace, role, is_admin, domain, default_domain, user, second_factor_missing]
      properties:
        workspace: { type: [string, "null"] }
        role: { oneOf: [{ $ref: "#/components/schemas/Role" }, { type: "null" }] }
        is_admin: { type: boolean }
        domain: { type: [string, "null"], description: The one that the key is limited to. }
        default_domain:
          type: [string, "null"]
          description: "Where this caller's new links should go: the key's domain, or else the workspace's default."
        user: { oneOf: [{ $ref: "#/components/schemas/User" }, { type: "null" }] }
        second_factor_missing:
          type: boolean
          description: The workspace requires a second factor, and the user has none.
    Session:
      type: object
      required: [expires_at]
      properties:
        token: { type: string, description: Left out when the session is set as a cookie. }
        expires_at: { type: string, format: date-time }
    OwnSession:
      type: object
      required: [id, created_at, expires_at, method, user_agent, is_current]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        expires_at: { type: string, format: date-time }
        method: { enum: [password, passkey, provider] }
        user_agent: { type: [string, "null"] }
        is_current: { type: boolean, description: Whether this call came with it. }
    Confirmation:
      type: object
      properties:
        current_password:
          type: string
          description: 403 if it is wrong. A user with no password needs a session under 10 minutes old instead.
    SecondFactorCode:
      type: string
      description: A code from the user's authenticator app, or a recovery code. Each works once.
    RecoveryCodes:
      type: array
      items: { type: string }
    Passkey:
      type: object
      required: [id, created_at, name, last_used_at]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        name: { type: string }
        last_used_at: { type: [string, "null"], format: date-time }
    PasskeyCreationOptions:
      type: object
      additionalProperties: true
      description: WebAuthn's `PublicKeyCredentialCreationOptionsJSON`. Bytes are in Base64url.
      required: [challenge, rp, user, pubKeyCredParams]
      properties:
        challenge: { type: string }
        rp: { type: object, required: [name], properties: { id: { type: string }, name: { type: string } } }
        user:
          type: object
          required: [id, name, displayName]
          properties: { id: { type: string }, name: { type: string }, displayName: { type: string } }
        pubKeyCredParams:
          type: array
          items:
            type: object
            required: [type, alg]
            properties: { type: { const: public-key }, alg: { type: integer } }
        excludeCredentials: &credentials
          type: array
          items:
            type: object
            required: [type, id]
            properties: { type: { const: public-key }, id: { type: string } }
    PasskeyRequestOptions:
      type: object
      additionalProperties: true
      description: WebAuthn's `PublicKeyCredentialRequestOptionsJSON`. Bytes are in Base64url.
      required: [challenge]
      properties:
        challenge: { type: string }
        rpId: { type: string }
        allowCredentials: *credentials
    PasskeyRegistration:
      type: object
      additionalProperties: true
      description: WebAuthn's `RegistrationResponseJSON`, as a new credential's `toJSON()` gives it.
      required: [id, response]
      properties:
        id: { type: string }
        response:
          type: object
          additionalProperties: true
          required: [clientDataJSON, authenticatorData, publicKey]
          properties:
            clientDataJSON: { type: string }
            authenticatorData: { type: string }
            publicKey: { type: string }
    PasskeyAssertion:
      type: object
      additionalProperties: true
      description: WebAuthn's `AuthenticationResponseJSON`, as a credential's `toJSON()` gives it.
      required: [id, response]
      properties:
        id: { type: string }
        response:
          type: object
          additionalProperties: true
          required: [clientDataJSON, authenticatorData, signature]
          properties:
            clientDataJSON: { type: string }
            authenticatorData: { type: string }
            signature: { type: string }
            userHandle: { type: string }
    Key:
      type: object
      required: [id, created_at, name, role, prefix, workspace, domain, expires_at, user_id, maker, status, yourls]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        name: { type: string }
        role: { enum: [owner, editor, viewer, creator, admin] }
        prefix: { type: string, description: The key's first letters. }
        workspace: { type: string }
        domain: { type: [string, "null"] }
        expires_at: { type: [string, "null"], format: date-time }
        user_id: { type: [integer, "null"], description: "Who made it, or made the key that did." }
        maker: { type: [string, "null"], description: "That user's address, or else their name or subject." }
        status:
          enum: [active, expired, suspended]
          description: |
            A suspended key does not work, because its maker no longer has the right to make it, or because a sign-in
            through the provider took its maker's account over.
        yourls: { type: boolean }
    ImportReport:
      type: object
      required: [created, updated, unchanged, failed, errors, notes, domains, format, headers, columns, preview]
      properties:
        created: { type: integer }
        updated: { type: integer }
        unchanged: { type: integer }
        failed: { type: integer }
        errors:
          type: array
          description: The first 1000. A row's number is as a spreadsheet shows it, or else its place among the links.
          items:
            allOf:
              - $ref: "#/components/schemas/Error"
              - { required: [row], properties: { row: { type: integer } } }
        notes: { type: array, items: { type: string } }
        domains:
          type: array
          description: How many links went from each of the file's hosts to which domain.
          items:
            type: object
            required: [from, to, rows]
            properties: { from: { type: [string, "null"] }, to: { type: string }, rows: { type: integer } }
        format: { type: [string, "null"], description: "What the file was read as, for people." }
        headers: { type: array, items: { type: string } }
        columns:
          type: object
          additionalProperties: { type: string }
          description: The header that each field was taken from.
        preview:
          type: array
          description: The first 20 links.
          items:
            type: object
            required: [row, outcome, short_code, long_url, title, tags, created_at, expires_at, clicks, status]
            properties:
              row: { type: integer }
              outcome: { enum: [created, updated, unchanged] }
              short_code: { type: string }
              long_url: { type: string }
              title: { type: [string, "null"] }
              tags: *strings
              created_at: { type: string, format: date-time }
              expires_at: { type: [string, "null"], format: date-time }
              clicks: { type: integer }
              status: { $ref: "#/components/schemas/Status" }
    UserFields:
      type: object
      properties:
        email: { type: [string, "null"], description: "A user needs this, or a `subject`." }
        name: { type: [string, "null"] }
        password: { type: string, minLength: 8, writeOnly: true }
        subject: { type: [string, "null"], description: The `sub` of their JWTs. }
        email_verified: { type: boolean, description: Proving an address shuts out every other account under it. }
        has_second_factor:
          const: false
          description: Removes their authenticator app, passkeys and recovery codes, and ends their sessions.
        is_admin:
          type: boolean
          description: For an account with a password and an unproven address, it waits until the address is proven.
        role:
          description: In the workspace. Null is no member.
          oneOf: [{ $ref: "#/components/schemas/MemberRole" }, { type: "null" }]
    User:
      type: object
      required: [id, created_at, email, email_verified, former_email, name, subject, has_password, has_second_factor,
        has_suspended_keys, is_admin, admin_pending, role]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        email: { type: [string, "null"] }
        email_verified:
          type: boolean
          description: Whether mail, the provider or an admin has proven it. Several accounts may share an unproven one.
        former_email:
          type: [string, "null"]
          description: Set when somebody else proved the address. The account is then shut out, and nothing of it works.
        name: { type: [string, "null"] }
        subject: { type: [string, "null"], description: The `sub` of their JWTs. }
        has_password: { type: boolean }
        has_second_factor: { type: boolean }
        has_suspended_keys:
          type: boolean
          description: The provider took the account over, and its older keys wait for an admin's `email_verified`.
        is_admin: { type: boolean }
        admin_pending: { type: boolean, description: They become an admin when their address is proven. }
        role:
          description: In the workspace. Null is no member.
          oneOf: [{ $ref: "#/components/schemas/MemberRole" }, { type: "null" }]
        role_by_group:
          type: boolean
          description: |
            The role comes from a group at the provider. If it is lowered or removed here, it comes back at their next
            sign-in, unless they have left the group. Given by `/api/v1/users` and by `PATCH /api/v1/me`.
    JoinedUser:
      allOf:
        - $ref: "#/components/schemas/User"
        - required: [workspace]
          properties:
            workspace: { type: string, description: The one that they joined. }
    Invitation:
      type: object
      required: [id, created_at, email, role, expires_at, invited_by, mail]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        email: { type: string }
        role: { $ref: "#/components/schemas/MemberRole" }
        expires_at: { type: string, format: date-time }
        invited_by: { type: [string, "null"] }
        mail:
          enum: [queued, sent, failed, limited, null]
          description: Null if mail is off. With `limited`, a rate limit kept it from being mailed, so pass the link on.
    OwnInvitation:
      type: object
      required: [id, created_at, workspace, role, invited_by, expires_at, is_former_membership]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        workspace: { type: string }
        role: { $ref: "#/components/schemas/MemberRole" }
        invited_by: { type: [string, "null"] }
        expires_at: { type: string, format: date-time }
        is_former_membership:
          type: boolean
          description: |
            An account under this address was a member there until the provider proved the address, which ended that
            account's password and API keys. Somebody else may have made it.
    Workspace:
      type: object
      required: [id, created_at, name, role, is_trusted, requires_second_factor, default_domain]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        name: { type: string }
        role: { $ref: "#/components/schemas/Role", description: The caller's. }
        is_trusted: { type: boolean, description: Its callers are free of create limits and quarantine. }
        requires_second_factor: { type: boolean, description: Of its users. Keys are not affected. }
        default_domain:
          type: [string, "null"]
          description: |
            Where the web app, imports and the commands put new links. A create without `domain` still means the base URL's.
    Challenge:
      type: object
      required: [algorithm, challenge, maxnumber, salt, signature]
      properties:
        algorithm: { const: SHA-256 }
        challenge: { type: string, description: "The hash, in hex, of `salt` followed by the number to find." }
        maxnumber: { type: integer, description: The number to find is no greater. }
        salt: { type: string }
        signature: { type: string }
    SolvedChallenge:
      type: string
      description: A solved challenge, for a create that was refused with `CHALLENGE_REQUIRED`.
    HostRule:
      type: object
      required: [id, created_at, pattern, list, reason, is_ban]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        pattern: { type: string }
        list: { enum: [block, allow] }
        reason: { type: [string, "null"] }
        is_ban: { type: boolean, description: Its links are also banned one by one. }
    Report:
      allOf:
        - $ref: "#/components/schemas/LinkName"
        - required: [id, created_at, source, reason, resolution, destinations, reported_destinations, status, workspace,
            creator]
          properties:
            id: { type: integer }
            created_at: { type: string, format: date-time }
            source: { enum: [visitor, server] }
            reason: { type: string }
            resolution: { enum: [banned, released, dismissed, null] }
            destinations: { type: array, items: { type: string }, description: Where the link leads now. }
            reported_destinations:
              type: [array, "null"]
              items: { type: string }
              description: Where it led when it was reported. Null for an erased link, and for an old report.
            status: { $ref: "#/components/schemas/Status", description: The link's. }
            workspace: { type: string }
            creator: { type: integer, description: "A user's or a key's id, 0 if anonymous, or 1 for the admin key." }
    DomainSettings:
      type: object
      description: docs/reference/domains.md explains them.
      properties:
        root_url: { type: [string, "null"] }
        not_found_url: { type: [string, "null"] }
        expired_url: { type: [string, "null"] }
        alias_policy: { enum: [open, owners, none, null] }
    Domain:
      type: object
      required: [host, is_default, verified, root_url, not_found_url, expired_url, alias_policy, created_at,
        verification]
      properties:
        host: { type: string }
        is_default: { type: boolean }
        verified: { type: boolean }
        root_url: { type: [string, "null"] }
        not_found_url: { type: [string, "null"] }
        expired_url: { type: [string, "null"] }
        alias_policy: { enum: [open, owners, none] }
        created_at: { type: string, format: date-time }
        verification:
          type: [object, "null"]
          description: The DNS record that would verify it.
          required: [type, name, value]
          properties: { type: { const: TXT }, name: { type: string }, value: { type: string } }
    DnsStatus:
      type: object
      required: [state, addresses, server_addresses, message]
      properties:
        state:
          enum: [here, elsewhere, missing, unknown]
          description: |
            `elsewhere`: something else answers at one of its addresses, or nothing does. `missing`: it has no A or AAAA
            record. `unknown`: DNS is silent, or it has the base host's addresses, which the server cannot reach.
        addresses: { type: array, items: { type: string }, description: Its A and AAAA records. }
        server_addresses: { type: array, items: { type: string }, description: Those of the base URL's host. }
        message: { type: string, description: "What was seen, and what to do." }
    CertificateStatus:
      type: object
      required: [state, source, expires_at, renews_at, next_try_at, error, message]
      properties:
        state:
          enum: [valid, pending, waiting, failed, expired, missing, external, "off"]
          description: |
            `pending`: it is being ordered, or is about to be. `waiting`: for DNS, or for a limit on orders to pass.
            `failed`: there is no usable one, and the last order failed. `missing`: Linnet serves TLS from files, and
            none covers the host. `external`: a proxy or CDN in front does TLS. `off`: there is no HTTPS.
        source: { enum: [acme, files, null] }
        expires_at: { type: [string, "null"], format: date-time }
        renews_at: { type: [string, "null"], format: date-time }
        next_try_at:
          type: [string, "null"]
          format: date-time
          description: When it is ordered again, after a failure or a limit.
        error:
          type: [string, "null"]
          description: Why the last order failed. A `valid` one has it while its renewal fails.
        message: { type: string, description: "The state in words, and what to do." }
    HostStatus:
      type: object
      required: [host, dns, certificate]
      properties:
        host: { type: string }
        dns: { $ref: "#/components/schemas/DnsStatus" }
        certificate: { $ref: "#/components/schemas/CertificateStatus" }
    DomainStatus:
      allOf:
        - $ref: "#/components/schemas/HostStatus"
        - type: object
          required: [www]
          properties:
            www:
              description: Its `www.`, if that name has DNS records and would serve this domain.
              oneOf: [{ $ref: "#/components/schemas/HostStatus" }, { type: "null" }]
    Finding:
      type: object
      required: [check, state, message]
      properties:
        check: { enum: [base_url, proxy, domains, certificates, disk, backup, clock, nodes] }
        state: { enum: [ok, warning, fault, skipped] }
        message: { type: string, description: "What was seen, and what to do." }
    Event:
      enum: [link.created, link.updated, link.deleted, link.restored, link.erased, clicks]
    Webhook:
      type: object
      required: [id, created_at, url, events]
      properties:
        id: { type: integer }
        created_at: { type: string, format: date-time }
        url: { type: string }
        events: { type: array, items: { $ref: "#/components/schemas/Event" } }
    AuditEntry:
      type: object
      required: [id, time, action, actor, subject, link, record_id, before, after]
      properties:
        id: { type: integer }
        time: { type: string, format: date-time }
        action: { type: string, examples: [link.updated, link.moved, link.exhausted, key.created, membership.deleted] }
        actor:
          required: [id, kind, name]
          properties:
            id: { type: integer }
            kind:
              enum: [admin_key, key, user, anonymous, server, provider, removed]
              description: |
                `provider` has no name. It stands for what the rules of single sign-on did: a takeover, a role by group,
                or a place in `auth.oidc_workspace`.
            name: { type: [string, "null"], description: A revoked key keeps its name. }
        subject:
          type: [object, "null"]
          description: |
            What the entry is about, unless that is a link. In the first workspace's log, only admins see the names of
            users, passkeys and other workspaces.
          required: [kind, name]
          properties:
            kind:
              type: string
              examples: [key, membership, invitation, user, workspace, domain, claim, rule, webhook, passkey, share]
            name:
              type: [string, "null"]
              description: For a passkey, the name of its user. Null if it is erased or unknown.
        link:
          description: The link as it is now.
          oneOf: [{ $ref: "#/components/schemas/LinkName" }, { type: "null" }]
        record_id: { type: [integer, "null"], description: "The id of the key, user or the like." }
        before:
          type: [object, "null"]
          additionalProperties: true
          description: The fields that changed. Secret and personal ones are `(hidden)`.
        after: { type: [object, "null"], additionalProperties: true }
    Error:
      type: object
      required: [error, message]
      properties:
        error: { $ref: "#/components/schemas/ErrorCode" }
        message: { type: string, description: What is wrong and what to do. Its wording may change. }
        restorable: { $ref: "#/components/schemas/Restorable" }
        answerable_from:
          type: string
          format: date-time
          description: With `NOT_ANSWERABLE`, a `from` with which the filters can be answered. It may lie after the period.
    Restorable:
      const: true
      description: With `ALIAS_TAKEN`, if the alias is the code of a deleted link that the caller can restore.
    ErrorCode:
      description: |
        | Status | Codes |
        |---|---|
        | 400 | `INVALID_URL`, `INVALID_ALIAS`, `INVALID_REQUEST` (also with 408, 417 and 505), `NOT_ANSWERABLE` |
        | 401 | `UNAUTHORIZED`, `SECOND_FACTOR_REQUIRED` |
        | 403 | `FORBIDDEN`, `RESERVED_ALIAS`, `URL_BLOCKED`, `CHALLENGE_REQUIRED`, `SECOND_FACTOR_NOT_SET_UP` |
        | 404, 405 | `NOT_FOUND`, `METHOD_NOT_ALLOWED` |
        | 409, 410 | `ALIAS_TAKEN`, `EXTERNAL_ID_TAKEN`, `CONFLICT`; `GONE` |
        | 412 | `CHANGED` |
        | 413 | `TOO_LARGE` (with 431 for a request's head) |
        | 422 | `IDEMPOTENCY_MISMATCH` |
        | 429 | `RATE_LIMITED`, with `Retry-After` |
        | 500 | `INTERNAL`, which is a bug |
        | 503 | `UNAVAILABLE`, with `Retry-After` |
      enum: [INVALID_URL, INVALID_ALIAS, INVALID_REQUEST, UNAUTHORIZED, FORBIDDEN, RESERVED_ALIAS, URL_BLOCKED,
        CHALLENGE_REQUIRED, NOT_FOUND, METHOD_NOT_ALLOWED, ALIAS_TAKEN, CONFLICT, GONE, TOO_LARGE,
        IDEMPOTENCY_MISMATCH, RATE_LIMITED, INTERNAL, UNAVAILABLE, SECOND_FACTOR_REQUIRED, SECOND_FACTOR_NOT_SET_UP,
        EXTERNAL_ID_TAKEN, CHANGED, NOT_ANSWERABLE]
