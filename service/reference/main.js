// The API reference: Swagger UI, on the service that served this page.

/** @type {(settings: object) => unknown} */
const SwaggerUI = Reflect.get(window, "SwaggerUIBundle");

const answer = await fetch("openapi.json");
// Behind a proxy the service may be under a path, which the page's own address has too.
const servers = [{ url: new URL(".", location.href).href.replace(/\/$/, "") }];

SwaggerUI({
  dom_id: "#reference",
  spec: { ...(await answer.json()), servers },
  deepLinking: true,
  displayOperationId: true,
  filter: true,
  tryItOutEnabled: true,
  validatorUrl: null,
});

export {};
