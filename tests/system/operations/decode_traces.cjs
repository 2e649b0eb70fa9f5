// Prints each file's ExportTraceServiceRequest as a line of JSON, by the schema in OpenTelemetry's own package.
const { readFileSync } = require("node:fs");

const [schema, ...files] = process.argv.slice(2);
const { ExportTraceServiceRequest } = require(schema).opentelemetry.proto.collector.trace.v1;
for (const file of files) {
  const message = ExportTraceServiceRequest.decode(readFileSync(file));
  console.log(
    JSON.stringify(ExportTraceServiceRequest.toObject(message, { longs: String, enums: String, bytes: String })),
  );
}
