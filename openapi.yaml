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
        - name: tag
          in: query
          description: A whole tag, in its own letter case.
          schema: { type: string }
        - name: status
          in: query
          description: Without this, all but the deleted.
          schema: { $ref: "#/components/schemas/Status" }
        - name: limit
          in: query
          schema: { type: integer, minimum: 1, maximum: 1000, default: 100 }
        - name: cursor
          in: query
          description: The `next_cursor` of the page before.
          schema: { type: string }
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
    Link:
      allOf:
        - $ref: "#/components/schemas/Details"
        - required: [short_code, short_url, long_url, domain, workspace, status, title, tags, metadata,
            redirect_type, expires_at, created_at, updated_at, clicks, bot_clicks, scan_status, has_password]
          properties:
            short_code: { type: string }
            short_url: { type: string }
            long_url: { type: string, description: "The stored form, which is what `Location` carries." }
            domain: { type: string }
            workspace: { type: string }
            status: { $ref: "#/components/schemas/Status" }
            created_at: { type: string, format: date-time }
            updated_at: { type: string, format: date-time }
            clicks: { type: [integer, "null"], description: Null only while the click store cannot be read. }
            bot_clicks: { type: [integer, "null"] }
            scan_status: { enum: [not_scanned] }
            has_password: { type: boolean }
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
