-- What the server got by ACME: a row for each host, and one for its account at each authority, named by that one's URL.
CREATE TABLE certificates (
  name TEXT PRIMARY KEY,
  serial INTEGER NOT NULL UNIQUE,  -- rises with each write to any row
  record TEXT NOT NULL             -- a JSON object
) STRICT;
