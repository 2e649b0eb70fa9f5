// What build/api-reference.cjs makes of openapi.yaml. Descriptions are Markdown.

export interface Field {
  name: string;
  type: string;
  required: boolean;
  description: string;
  default: string | null;
  fields: Field[];
}

export interface Call {
  id: string;
  method: string;
  path: string;
  summary: string;
  description: string;
  needs: string;
  parameters: Field[];
  body: Field[];
  /** A body, as JSON. */
  example: string | null;
  answers: { status: string; description: string; fields: Field[] }[];
  errors: string[];
}

export interface Reference {
  introduction: string;
  errors: string;
  sections: { title: string; calls: Call[] }[];
}
