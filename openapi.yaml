openapi: 3.1.0
info:
  title: Linnet
  version: 0.1.0
  summary: A self-hosted URL shortener.
  description: |
    Bodies are UTF-8 JSON of up to 1 MiB (16 MiB for bulk calls), nested at most 32 deep. An unknown field or
    query parameter is an error that names it. Times are RFC 3339, with any offset going in and UTC coming
    out, to the millisecond. Answers may gain fields, and `status` and `scan_status` may gain values.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: http://127.0.0.1:8080
security:
  - key: []

paths:
  /api/v1/urls:
    parameters:
      - $ref: "#/components/parameters/domain"
      - $ref: "#/components/parameters/workspace"
    post:
      operationId: createLink
      summary: Create a link
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewLink" }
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
      summary: List links, newest first
      parameters:
        - name: q
          in: query
          description: Text in the code, target, title or tags, in any letter case.
          schema: { type: string }
        - $ref: "#/components/parameters/tag"
        - name: status
          in: query
          description: Without this, all but the deleted.
          schema: { $ref: "#/components/schemas/Status" }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Link" } }
                  next_cursor: { type: [string, "null"], description: Null on the last page. }
        "400": *error
        "401": *error
        "404": *error
        "503": *error

  /api/v1/urls/bulk:
    post:
      operationId: createLinks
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
            example: { items: [{ long_url: "https://example.com/a" }, { long_url: "ftp://example.com/refused" }] }
      responses:
        "200": { $ref: "#/components/responses/LinksOrErrors" }
        "400": *error
        "401": *error
        "413": *error
        "422": *error
        "503": *error

  /api/v1/lookup:
    post:
      operationId: lookUpLinks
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
      summary: Get a link
      responses:
        "200": { $ref: "#/components/responses/Link" }
        "401": *error
        "404": *error
        "410": *error
        "503": *error
    patch:
      operationId: editLink
      summary: Edit a link
      description: |
        Fields that are left out stay. `null` clears one, and sets `redirect_type` back to the default. The
        code and the domain cannot change. The next visit after the answer sees the change.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Details"
                - properties:
                    long_url: { $ref: "#/components/schemas/Target" }
                    status:
                      enum: [active, disabled, quarantined, banned]
                      description: Only admins set or lift `quarantined` and `banned`.
            example: { title: Spring sale, expires_at: null, status: disabled }
      responses:
        "200": { $ref: "#/components/responses/Link" }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "410": *error
        "413": *error
        "503": *error
    delete:
      operationId: deleteLink
      summary: Delete a link
      description: Its code never goes to another link, and it can be restored.
      responses:
        "204": { description: Deleted. }
        "401": *error
        "404": *error
        "410": *error
        "503": *error

  /api/v1/urls/{code}/restore:
    parameters: *oneLink
    post:
      operationId: restoreLink
      summary: Undo a delete
      description: A link that is not deleted stays as it is.
      responses:
        "200": { $ref: "#/components/responses/Link" }
        "401": *error
        "404": *error
        "503": *error

  /api/v1/urls/{code}/stats:
    parameters: *oneLink
    get:
      operationId: linkStats
      summary: A link's clicks, over time and broken down
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/interval"
        - $ref: "#/components/parameters/tz"
      responses:
        "200": { $ref: "#/components/responses/Stats" }
        "400": *error
        "401": *error
        "404": *error
        "410": *error
        "503": *error

  /api/v1/urls/{code}/clicks:
    parameters: *oneLink
    get:
      operationId: listClicks
      summary: A link's raw clicks, newest first
      description: Without `from` and `to`, all that are kept. Bots' are among them.
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - name: format
          in: query
          description: "`csv`, or `Accept: text/csv`, streams every click, whatever the `limit`."
          schema: { enum: [json, csv], default: json }
      responses:
        "200":
          description: One page, or the whole file.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Click" } }
                  next_cursor: { type: [string, "null"] }
            text/csv:
              schema:
                type: string
                description: |
                  UTF-8 with a byte order mark, and a column for each of a click's fields. A value that starts
                  with `=`, `+`, `-` or `@` has an apostrophe put before it, so that no spreadsheet runs it.
        "400": *error
        "401": *error
        "404": *error
        "410": *error
        "503": *error
    delete:
      operationId: eraseClicks
      summary: Erase a link's clicks, for good
      description: They leave every figure, the workspace's too. The link may be a deleted one.
      responses:
        "204": { description: Erased. }
        "401": *error
        "404": *error
        "503": *error

  /api/v1/stats:
    get:
      operationId: workspaceStats
      summary: The clicks of a workspace, or of its links with a tag or on a domain
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/interval"
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/domainFilter"
        - $ref: "#/components/parameters/workspace"
      responses:
        "200": { $ref: "#/components/responses/Stats" }
        "400": *error
        "401": *error
        "404": *error
        "503": *error

  /api/v1/stats/top:
    get:
      operationId: topLinks
      summary: The most clicked links, deleted ones included
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/tz"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/domainFilter"
        - $ref: "#/components/parameters/workspace"
        - $ref: "#/components/parameters/rankingLimit"
      responses:
        "200":
          description: Most clicked first. There is no next page.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Period"
                  - required: [items]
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
        "400": *error
        "401": *error
        "404": *error
        "503": *error

  /api/v1/stats/missed:
    get:
      operationId: missedCodes
      summary: Visits to codes that no link has
      description: For every UTC day that the period touches.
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
                  - required: [visits, items]
                    properties:
                      visits: { type: integer, description: "To all unknown codes, listed or not." }
                      items:
                        type: array
                        items:
                          required: [code, visits]
                          properties:
                            code: { type: string }
                            visits: { type: integer }
        "400": *error
        "401": *error
        "403": *error
        "404": *error
        "503": *error

  /api/v1/stats/live:
    get:
      operationId: liveClicks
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
      responses:
        "200":
          description: The stream, which ends when the server stops.
          content:
            text/event-stream:
              schema: { type: string }
        "400": *error
        "401": *error
        "404": *error
        "410": *error
        "503": *error

  /api/v1/server:
    get:
      operationId: describeServer
      summary: The server's version, and what its short URLs start with
      responses:
        "200":
          description: Both.
          content:
            application/json:
              schema:
                type: object
                required: [version, base_url]
                properties:
                  version: { type: string }
                  base_url: { type: string, description: It ends in a slash. }
        "401": *error

  /v1/links:
    post:
      operationId: createLinkWithKeyInBody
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
            example: { long_url: "https://example.com/orders/7", idempotency_key: order-7 }
      responses: *created

  /shorten:
    post:
      operationId: shorten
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
            example: { url: "https://example.com/article" }
      responses: *created

  /{code}:
    get:
      operationId: follow
      summary: Follow a link
      description: |
        Here a `/` in the code is sent as it is. `HEAD` gives the same fields and is no click. Errors are pages,
        or JSON if `Accept` prefers `application/json` to `text/html`.
      security: []
      parameters:
        - $ref: "#/components/parameters/code"
      responses:
        "200": { description: The link is quarantined. A warning page with no `Location`. }
        "301": &redirect { $ref: "#/components/responses/Redirect" }
        "302": *redirect
        "307": *redirect
        "308": *redirect
        "403": { description: "The link is expired, disabled or banned. The page says which." }
        "404": { description: There is no such link. }
        "410": { description: The link was deleted. }
        "503": { description: "The store is down, and the link is not cached. Has `Retry-After`." }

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
      summary: Metrics in Prometheus's text format
      responses:
        "200":
          description: Every series.
          content:
            text/plain:
              schema: { type: string }
        "401": *error

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: The admin key, from `admin.key` in the data directory or from `auth.admin_key`.

  parameters:
    code:
      name: code
      in: path
      required: true
      description: Percent-encoded. In the API, a `/` in it is `%2F`.
      schema: { type: string }
    domain:
      name: domain
      in: query
      description: The host of the link's domain. The default is the base URL's.
      schema: { type: string }
    workspace:
      name: workspace
      in: query
      schema: { type: string, default: default }
    domainFilter:
      name: domain
      in: query
      description: Only the links on this host.
      schema: { type: string }
    tag:
      name: tag
      in: query
      description: Only the links that have this whole tag now, in its own letter case.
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
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        For 24 hours, across restarts, a repeat of the request gets the link as it was first answered. A
        different request under the same key gets 422. A refusal or an outage is not remembered.
      schema: { type: string, maxLength: 255 }

  responses:
    Link:
      description: The link.
      content: &link
        application/json:
          schema: { $ref: "#/components/schemas/Link" }
    Created:
      description: The link is on disk, and redirects.
      headers:
        Idempotent-Replayed:
          description: Present if an earlier request with the same key created it.
          schema: { const: "true" }
      content: *link
    Reused:
      description: An earlier link, by `reuse_existing`.
      content: *link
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
      description: An absolute URL. docs/links.md has the rules.
    Status:
      enum: [active, disabled, expired, quarantined, banned, deleted]
    Details:
      type: object
      properties:
        title: { type: [string, "null"], maxLength: 1024 }
        tags: { type: [array, "null"], maxItems: 32, items: { type: string, minLength: 1, maxLength: 64 } }
        metadata:
          type: [object, "null"]
          description: Anything, up to 8 KiB. Numbers come back with the digits that they were sent with.
        expires_at:
          type: [string, "null"]
          format: date-time
          description: A create refuses a time in the past. An edit takes one, and the link ends at once.
        redirect_type: { enum: [301, 302, 307, 308, null] }
    CreateOptions:
      allOf:
        - $ref: "#/components/schemas/Details"
        - properties:
            custom_alias:
              type: [string, "null"]
              description: 1 to 64 letters of any script, digits, `-` and `_`, with `/` between segments.
            domain: { type: [string, "null"] }
            reuse_existing:
              type: [boolean, "null"]
              description: |
                Answer with the workspace's earliest active link that has this target and domain, and also the
                alias, expiry and redirect type where those are given. Its title, tags and metadata stay.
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
        - $ref: "#/components/schemas/Details"
        - required: [workspace, status, tags, metadata, redirect_type, expires_at, created_at, updated_at, clicks,
            bot_clicks, scan_status, has_password]
          properties:
            workspace: { type: string }
            status: { $ref: "#/components/schemas/Status" }
            created_at: { type: string, format: date-time }
            updated_at: { type: string, format: date-time }
            clicks: { type: [integer, "null"], description: Of all time. Null only while the click store cannot be read. }
            bot_clicks: { type: [integer, "null"] }
            scan_status: { enum: [not_scanned] }
            has_password: { type: boolean }
    Period:
      type: object
      required: [from, to]
      properties:
        from: { type: string, format: date-time }
        to: { type: string, format: date-time, description: The first moment that is not included. }
    Breakdown:
      type: array
      description: Largest first. docs/analytics.md explains the values.
      items:
        required: [value, clicks]
        properties:
          value: { type: string }
          clicks: { type: integer }
    Stats:
      allOf:
        - $ref: "#/components/schemas/Period"
        - required: [interval, resolution, clicks, bot_clicks, unique_visitors, series, countries, referrers, devices,
            browsers, systems, sources]
          properties:
            interval: { enum: [minute, hour, day, month] }
            resolution:
              enum: [millisecond, minute, quarter_hour, day]
              description: How finely the period's oldest clicks are still kept, and so how exact its ends are.
            clicks: { type: integer }
            bot_clicks: { type: integer, description: Crawlers and link previews count here and nowhere else. }
            unique_visitors: { type: integer, description: A visitor is one address and user agent on one UTC day. }
            series:
              type: array
              description: Every bucket that the period touches, oldest first, empty ones included.
              items:
                required: [start, clicks]
                properties:
                  start: { type: string, format: date-time }
                  clicks: { type: integer }
            countries: &breakdown { $ref: "#/components/schemas/Breakdown" }
            referrers: *breakdown
            devices: *breakdown
            browsers: *breakdown
            systems: *breakdown
            sources: *breakdown
    Click:
      type: object
      required: [time, country, referrer, device, browser, system, source, bot, weight]
      properties:
        time: { type: string, format: date-time }
        country: { type: string }
        referrer: { type: string }
        device: { type: string }
        browser: { type: string }
        system: { type: string }
        source: { type: [string, "null"] }
        bot: { type: boolean }
        weight: { type: integer, description: "How many clicks it stands for: 1, unless it was sampled or shed." }
    Error:
      type: object
      required: [error, message]
      properties:
        error:
          description: |
            | Status | Codes |
            |---|---|
            | 400 | `INVALID_URL`, `INVALID_ALIAS`, `INVALID_REQUEST` (also with 408, 417 and 505) |
            | 401 | `UNAUTHORIZED` |
            | 403 | `FORBIDDEN`, `RESERVED_ALIAS` |
            | 404, 405 | `NOT_FOUND`, `METHOD_NOT_ALLOWED` |
            | 409, 410 | `ALIAS_TAKEN`, `GONE` |
            | 413 | `TOO_LARGE` (with 431 for a request's head) |
            | 422 | `IDEMPOTENCY_MISMATCH` |
            | 500 | `INTERNAL`, which is a bug |
            | 503 | `UNAVAILABLE`, with `Retry-After` |
          enum: [INVALID_URL, INVALID_ALIAS, INVALID_REQUEST, UNAUTHORIZED, FORBIDDEN, RESERVED_ALIAS, NOT_FOUND,
            METHOD_NOT_ALLOWED, ALIAS_TAKEN, GONE, TOO_LARGE, IDEMPOTENCY_MISMATCH, INTERNAL, UNAVAILABLE]
        message: { type: string, description: What is wrong and what to do. Its wording may change. }
