// This server's OpenAPI description, as a page that needs nothing from elsewhere.

import { h } from "../../viewer/static/dom.js";
import { show, topBar } from "./frame.js";
import { firstParagraph, prose } from "./prose.js";

const api = await (await fetch("/docs.json")).json();
const resolved = (schema) => (schema.$ref ? api.components.schemas[schema.$ref.split("/").at(-1)] : schema);
const bodyOf = (message) => resolved(message.content["application/json"].schema);

function typeOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  return schema.type === "array" ? `list of ${typeOf(schema.items)}` : (resolved(schema).type ?? "any");
}

function row(name, schema, description = []) {
  const usual = ![undefined, null, ""].includes(schema.default) && ` Default: ${schema.default}.`;
  return h("tr", h("td", h("code", name)), h("td", typeOf(schema)), h("td", firstParagraph(description), usual));
}

/** A row for each field, and for the fields within it. */
function rows(schema, prefix = "") {
  return Object.entries(schema.properties ?? {}).flatMap(([name, inner]) => {
    const within = [inner, inner.items]
      .flatMap((each) => each?.anyOf ?? each ?? [])
      .find((each) => each.$ref);
    const own = row(prefix + name, inner, inner.description ?? (within && resolved(within).description));
    return [own, ...(within ? rows(resolved(within), `${prefix}${name}${inner.items ? "[]" : ""}.`) : [])];
  });
}

const part = (title, content) => content?.length > 0 && [h("h3", title), h("table", content)];

function route({ path, method, description, parameters, requestBody, responses }) {
  const refusals = Object.entries(responses).filter(([status]) => status !== "200");
  return h(
    "details.panel.route",
    { open: path === "/api/seat" },
    h("summary", h("span.method", method.toUpperCase()), h("code", path), h("span.soft", firstParagraph(description))),
    h(
      "div.stack.prose",
      prose(description.slice(1)),
      part(
        "Parameters",
        parameters?.map((each) => row(each.name, each.schema, each.description)),
      ),
      part("Body", requestBody && rows(bodyOf(requestBody))),
      part("Answer", rows(bodyOf(responses[200]))),
      part(
        "Refusals",
        refusals.map(([status, refusal]) => h("tr", h("td", status), h("td", firstParagraph(refusal.description)))),
      ),
    ),
  );
}

const routes = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
);
const sections = [...Map.groupBy(routes, (each) => each.tags.at(-1))];
show(
  topBar("The seat API", h("a.button.quiet", { href: "/openapi.json" }, "openapi.json")),
  h(
    "main.reference.stack",
    prose(api.info.description),
    sections.map(([title, group]) => [h("h2", title), group.map(route)]),
  ),
);
